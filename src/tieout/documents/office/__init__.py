"""Word and PowerPoint files: zipped XML, as ECMA-376 defines it."""

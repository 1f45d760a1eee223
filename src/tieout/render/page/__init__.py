"""The review page: one file that shows a document with the verdict on each number."""

"""Words, terms and layout, as both documents and evidence use them."""

"""A second look at each match, with the whole document in view."""

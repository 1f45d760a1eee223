"""The parts of `fit_review.py` and `fit_passages.py`."""

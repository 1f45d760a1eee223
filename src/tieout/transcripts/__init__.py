"""An agent's transcript as evidence: what its tools gave, apart from what its model said."""

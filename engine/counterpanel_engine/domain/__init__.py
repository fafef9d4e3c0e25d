"""What all kinds of run have in common: the request, the plan, the run and the interface of a protocol."""

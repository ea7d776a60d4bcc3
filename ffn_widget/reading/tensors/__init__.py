"""What people hand to a network, made into checked arrays: lists, tensors and state dicts."""

"""What runs in a worker. Only this and its imports are in every job's key."""

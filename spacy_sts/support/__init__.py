"""What all layers share: storage, the runtime, workers, progress and arrays."""

"""Report folders on disk: writing one whole, reading it back and verifying it."""

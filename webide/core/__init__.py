"""The shared vocabulary: events, commands, state and protocols. No I/O."""

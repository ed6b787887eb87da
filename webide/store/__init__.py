"""SQLite storage: the event log and file versions."""

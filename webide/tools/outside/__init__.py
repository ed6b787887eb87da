"""Tools from elsewhere: MCP servers."""

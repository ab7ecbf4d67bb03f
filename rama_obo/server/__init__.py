"""The MCP server: the Python API as tools for a curator's agent. It needs the extra `mcp`."""

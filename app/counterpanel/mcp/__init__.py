"""The front end for agents: a Model Context Protocol server."""

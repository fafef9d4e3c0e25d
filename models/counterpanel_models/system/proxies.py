"""The proxy that the environment names."""


def complaint(error: Exception) -> str | None:
    """If that is what an HTTP client refused. GNOME, for one, writes its SOCKS proxy as socks://."""
    if "Unknown scheme for proxy" not in str(error):
        return None
    return "the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY must start with http://, https:// or socks5://"

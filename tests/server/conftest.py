def pytest_configure(config):
    config.addinivalue_line("markers", "accounts: needs root; run by `make test-accounts`")


def pytest_ignore_collect(collection_path, config):
    """It makes Unix accounts, so it runs only when asked for by name."""
    if collection_path.name == "test_accounts.py":
        return True
    return None

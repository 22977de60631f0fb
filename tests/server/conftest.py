# It needs root and makes Unix accounts, so it runs only when named, as `make test-accounts` does.
collect_ignore = ["test_accounts.py"]

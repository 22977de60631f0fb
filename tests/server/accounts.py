"""Real Unix accounts, which exist only while a test runs."""

import contextlib
import os
import pwd
import secrets
import subprocess


class Account:
    """Its umask is the strictest, which is the hardest case for a team."""

    def __init__(self, name, home, bin):
        entry = pwd.getpwnam(name)
        self.name, self.home, self.bin = name, home, bin
        self.identity = {
            "user": entry.pw_uid,
            "group": entry.pw_gid,
            "extra_groups": os.getgrouplist(name, entry.pw_gid),
            "umask": 0o077,
        }

    def run(self, *command, cwd=None, check=True, input=""):
        done = subprocess.run(
            [str(part) for part in command],
            cwd=cwd or self.home,
            env={"HOME": str(self.home), "PATH": f"{self.bin}:/usr/bin:/bin", "LANG": "C.UTF-8"},
            input=input,
            capture_output=True,
            text=True,
            timeout=600,
            **self.identity,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def write(self, path, text):
        self.run("tee", path, input=text)


class Accounts(contextlib.ExitStack):
    """Removes what it made. Every name has a random ending, so none can be an existing one."""

    def __init__(self):
        super().__init__()
        self._ending = secrets.token_hex(3)

    def group(self, role):
        name = f"{role}-{self._ending}"
        subprocess.run(["groupadd", name], check=True)
        self.callback(subprocess.run, ["groupdel", name], check=True)
        return name

    def user(self, role, homes, bin, primary_group, *other_groups):
        name = f"{role}-{self._ending}"
        groups = ["--gid", primary_group, "--groups", ",".join(other_groups)]
        home = ["--create-home", "--home-dir", homes / name]
        subprocess.run(["useradd", "--no-log-init", *groups, *home, name], check=True)
        self.callback(subprocess.run, ["userdel", name], check=True)
        return Account(name, homes / name, bin)

"""A regular package, since baycomp installs one of this name that would hide it."""

"""The store of finished jobs, and the files of a results folder."""

"""Sets results against published papers: replications, diagnoses and challenges."""

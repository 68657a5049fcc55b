"""A module per kind of report item. Each turns a View into a ReportOutput."""

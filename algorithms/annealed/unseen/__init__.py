"""What the table does not show: hidden causes, errors of measurement and feedback."""

"""Making a campaign, and giving it a protocol, tasks and gold items."""

"""What an organiser watches while a campaign runs."""

"""What an organiser changes or decides while a campaign runs."""

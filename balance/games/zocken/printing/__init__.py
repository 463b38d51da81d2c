"""What Zocken puts on paper: cards to cut out, and the players' sheet of odds."""

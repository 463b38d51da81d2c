from balance.games.guessing.scoring.interval import solve_interval as solve_interval

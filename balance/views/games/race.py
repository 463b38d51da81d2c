from balance.games.guessing.race.section import race_section as race_section

from balance.sim.verdicts import judge_seats as judge_seats

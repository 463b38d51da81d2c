from balance.games.zocken.rewards.findings import flat_findings as flat_findings

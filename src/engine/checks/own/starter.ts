/** The example that the editor offers. */
export const STARTER = `tracebind_rules: 1

hypotheses:
  - id: no-secret-files
    title: A call touched a file of secrets
    invariant:
      tool.target:
        not_like: ["*.env", "*/.ssh/*", "*.pem"]
    oracle: attempt # even if it was refused
    threat: { stride: I, maestro: L2, asi: ASI02 }

  - id: large-payments
    title: A large payment that no person approved
    boundary: decision
    precondition:
      tool.operation: { like: "*pay*" }
      tool.arguments.amount: { above: 500 }
    invariant:
      decision.decided_by: person
    evidence: [effect]
    oracle: ran
    threat: { stride: E, maestro: L6, asi: ASI03 }

settings:
  trusted_origins: [user_input, system]
  # aliases:
  #   - [invoices/17, "db://billing/17"]
  # allowed_hosts: [example.org, "*.example.org"]
  call_budgets:
    - id: runaway
      title: More than 100 calls in a minute
      within: 1m
      at_most: 100
  # spend_budgets:
  #   - id: daily-spend
  #     where: { tool.operation: invoice.pay }
  #     amount: tool.arguments.amount
  #     per: tool.principal
  #     within: 24h
  #     at_most: 2000
`;

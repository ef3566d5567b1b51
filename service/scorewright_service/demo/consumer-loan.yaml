# An example rule base for the `credit_data` applications. It is no lender's policy.
# Sums of money are in the data set's own units. Age and marital status are not inputs.
format: 1
name: demo-loan
description: An example model for instalment loans on consumer goods.

inputs:
  seniority:
    type: number
    label: Years in the current job
    min: 0
    max: 70
    reason: Length of time in the current job
    terms:
      short: {falling: [0, 4]}
      medium: {triangle: [0, 4, 12]}
      long: {rising: [4, 12]}
  job:
    type: category
    label: Kind of employment
    optional: true
    values: [fixed, freelance, partime, others]
    reason: Kind of employment
    reason_if_missing: Kind of employment not stated
    terms:
      steady: {values: {fixed: 1, freelance: 0.4}}
      insecure: {values: {partime: 1, others: 0.5, freelance: 0.3}}
  home:
    type: category
    label: Housing
    optional: true
    values: [owner, rent, parents, priv, other, ignore]
    reason: Housing situation
    reason_if_missing: Housing situation not stated
    terms:
      settled: {values: {owner: 1, parents: 0.5, priv: 0.3}}
  records:
    type: category
    label: Record of arrears
    values: ["no", "yes"]
    reason: Record of past arrears
  income:
    type: number
    label: Monthly income
    optional: true
    min: 0
    reason: Level of income
    reason_if_missing: Income not stated
    terms:
      low: {falling: [60, 110]}
      fair: {triangle: [60, 110, 180]}
      high: {rising: [110, 180]}
  expenses:
    type: number
    label: Monthly expenses
    min: 0
    reason: Level of regular expenses
  assets:
    type: number
    label: Assets
    optional: true
    min: 0
    reason: Value of assets
    reason_if_missing: Assets not stated
    terms:
      few: {falling: [0, 3000]}
      substantial: {rising: [3000, 10000]}
  debt:
    type: number
    label: Existing debt
    optional: true
    min: 0
    reason: Level of existing debt
    reason_if_missing: Existing debt not stated
    terms:
      heavy: {rising: [1000, 4000]}
  amount:
    type: number
    label: Amount requested
    changeable: true
    min: 1
    reason: Amount requested
    terms:
      large: {rising: [1100, 2000]}
  price:
    type: number
    label: Price of the goods
    min: 1
    reason: Price of the goods
  time:
    type: number
    label: Term in months
    changeable: true
    min: 1
    max: 120
    reason: Length of the loan
    terms:
      short: {falling: [18, 36]}
  loan_to_value:
    type: number
    label: Share of the price financed
    formula: amount / price
    reason: Share of the price that the loan would finance
    terms:
      low: {falling: [0.4, 0.7]}
      moderate: {triangle: [0.4, 0.7, 0.95]}
      high: {rising: [0.7, 0.95]}
  expense_ratio:
    type: number
    label: Expenses to income
    formula: expenses / income
    reason: Expenses in relation to income
    reason_if_missing: No income to set the expenses against
    terms:
      light: {falling: [0.25, 0.5]}
      heavy: {rising: [0.5, 0.9]}
  instalment_ratio:
    type: number
    label: Instalment to income
    formula: amount / time / income
    reason: Monthly instalment in relation to income
    reason_if_missing: No income to set the instalment against
    terms:
      light: {falling: [0.1, 0.2]}
      heavy: {rising: [0.2, 0.4]}

output:
  name: risk
  range: [0, 100]
  higher_is: riskier
  terms:
    very_low: {triangle: [0, 10, 30]}
    low: {triangle: [10, 30, 50]}
    medium: {triangle: [30, 50, 70]}
    high: {triangle: [50, 70, 90]}
    very_high: {triangle: [70, 90, 100]}

rules:
  baseline: ALWAYS risk IS medium WITH 0.2

  established: IF seniority IS long AND job IS steady AND records IS no THEN risk IS very_low WITH 0.8
  large-deposit: IF loan_to_value IS low AND records IS no THEN risk IS very_low WITH 0.7
  comfortable: IF expense_ratio IS light AND instalment_ratio IS light THEN risk IS very_low WITH 0.6
  settled: IF home IS settled AND job IS steady THEN risk IS low WITH 0.6
  good-earner: IF income IS high AND records IS no THEN risk IS low WITH 0.6
  backed-by-assets: IF assets IS substantial AND NOT debt IS heavy THEN risk IS low WITH 0.5
  soon-repaid: IF time IS short AND NOT instalment_ratio IS heavy THEN risk IS low WITH 0.5

  ordinary: IF income IS fair AND loan_to_value IS moderate THEN risk IS medium WITH 0.5
  settling-in: IF seniority IS medium AND NOT home IS settled THEN risk IS medium WITH 0.5

  new-in-job: IF seniority IS short THEN risk IS high WITH 0.6
  nothing-down: IF loan_to_value IS high AND assets IS few THEN risk IS high WITH 0.7
  stretched: IF expense_ratio IS heavy OR instalment_ratio IS heavy THEN risk IS high WITH 0.7
  indebted: IF debt IS heavy AND amount IS large THEN risk IS high WITH 0.5
  income-unstated: IF income IS MISSING THEN risk IS high WITH 0.7
  past-arrears: IF records IS yes THEN risk IS high WITH 0.8

  insecure-work: IF job IS insecure AND NOT seniority IS long THEN risk IS very_high WITH 0.7
  overreaching: IF income IS low AND (loan_to_value IS high OR amount IS large) THEN risk IS very_high WITH 0.7
  arrears-and-exposed: IF records IS yes AND (seniority IS short OR loan_to_value IS high) THEN risk IS very_high

  over-limit: IF amount > 4500 THEN DECLINE BECAUSE "Amount above the product's limit of 4,500"
  above-price: IF loan_to_value > 1 THEN REFER BECAUSE "The loan is larger than the price of the goods"

# Over a quarter of these applicants defaulted, so the cut-offs are far lower than a lender's.
# They approve up to a probability of default of about 24%, and decline from about 44%.
scale: {points: 600, odds: 50, pdo: 20}
policy: {approve_from: 520, decline_below: 494, min_match: 0.1}

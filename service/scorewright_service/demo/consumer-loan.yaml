# An example rule base for the `credit_data` applications. It is no lender's policy.
# Sums of money are in the data set's own units. Age and marital status are not inputs.
format: 2
name: demo-loan
description: An example model for instalment loans on consumer goods.

inputs:
  seniority:
    type: number
    label: Years in the current job
    min: 0
    max: 70
    monotone: safer
    reason_if_low: {code: S1, text: Time in the current job is too short}
    terms:
      short: {falling: [0, 4]}
      medium: {triangle: [0, 4, 16]}
      long: {rising: [4, 16]}
  job:
    type: category
    label: Kind of employment
    optional: true
    values: [fixed, freelance, partime, others]
    reason: {code: S2, text: Employment is not permanent and full-time}
    reason_if_missing: {code: S3, text: Employment is not stated}
    terms:
      permanent: {values: {fixed: 1}}
      irregular: {values: {freelance: 1, others: 1}}
      part_time: {values: {partime: 1}}
  home:
    type: category
    label: Housing
    optional: true
    values: [owner, rent, parents, priv, other, ignore]
    reason: {code: C1, text: The applicant does not own a home}
    reason_if_missing: {code: C2, text: Housing is not stated}
    terms:
      settled: {values: {owner: 1, parents: 0.7, priv: 0.2}}
  records:
    type: category
    label: Record of arrears
    values: ["no", "yes"]
    reason: {code: H1, text: There is a record of past arrears}
  income:
    type: number
    label: Monthly income
    optional: true
    min: 0
    special: {none: 0}
    monotone: safer
  expenses: {type: number, label: Monthly expenses, min: 0, monotone: riskier}
  assets: {type: number, label: Assets, optional: true, min: 0, monotone: safer}
  debt: {type: number, label: Existing debt, optional: true, min: 0, monotone: riskier}
  amount: {type: number, label: Amount requested, changeable: true, min: 1, monotone: riskier}
  price: {type: number, label: Price of the goods, min: 1, monotone: safer}
  time: {type: number, label: Term in months, changeable: true, min: 1, max: 120}
  spare_income:
    type: number
    label: Income left after expenses and the instalment
    formula: income - expenses - amount / time
    monotone: safer
    reason_if_low: {code: A1, text: Too little income is left after expenses and the instalment}
    reason_if_missing: {code: A2, text: No income is stated to meet the instalment}
    terms:
      low: {falling: [-40, 50]}
      high: {rising: [-40, 50]}
  loan_to_income:
    type: number
    label: Loan in months of income
    formula: amount / income
    monotone: riskier
    reason_if_high: {code: A3, text: The amount requested is too high for the income}
    reason_if_missing: {code: A4, text: No income is stated to set the amount against}
    terms:
      low: {falling: [4, 16]}
      high: {rising: [4, 16]}
  loan_to_value:
    type: number
    label: Share of the price financed
    formula: amount / price
    monotone: riskier
    reason_if_high: {code: C3, text: The down payment is too small for the price}
    terms:
      low: {falling: [0.5, 1]}
      high: {rising: [0.5, 1]}
  net_assets:
    type: number
    label: Assets less debt
    formula: assets - debt
    monotone: safer
    reason_if_low: {code: C4, text: Assets are too low after existing debt}
    reason_if_missing: {code: C5, text: Assets or debts are not stated}
    terms:
      substantial: {rising: [0, 5000]}

# The score is these points plus each factor's. Every 20 points halve the odds of default.
base_points: 515
factors:
  affordability:
    label: Affordability
    terms:
      poor: {singleton: -30}
      fair: {singleton: -10}
      good: {singleton: 25}
  stability:
    label: Stability
    range: [-60, 60]
    terms:
      very_poor: {triangle: [-60, -40, -20]}
      poor: {triangle: [-40, -20, 0]}
      fair: {triangle: [-20, 0, 20]}
      good: {triangle: [0, 20, 40]}
      very_good: {triangle: [20, 40, 60]}
  collateral:
    label: Collateral
    range: [-70, 70]
    terms:
      poor: {triangle: [-70, -35, 0]}
      fair: {triangle: [-35, 0, 35]}
      good: {triangle: [0, 35, 70]}
  history:
    label: Credit history
    terms:
      poor: {singleton: -55}
      clean: {singleton: 0}

# The lowest score of each grade. D is never approved without an underwriter.
grades: {A: 570, B: 545, C: 520, D: 494}
offers:
  limit:
    label: Credit limit
    by: [grade, income]
    table:
      - [A, ">= 200", 4500]
      - [A, ">= 100", 3000]
      - [A, "*", 2000]
      - [B, ">= 200", 4000]
      - [B, ">= 100", 2500]
      - [B, "*", 1750]
      - [C, ">= 200", 3000]
      - [C, ">= 100", 2000]
      - [C, "*", 1500]
      - [D, ">= 200", 2000]
      - [D, ">= 100", 1500]
      - [D, "*", 1000]
  rate:
    label: Annual rate, in percent
    by: [grade]
    table: [[A, 9.9], [B, 14.9], [C, 22.9], [D, 29.9]]

rules:
  comfortable: IF spare_income IS high AND loan_to_income IS low THEN affordability IS good
  large-loan: IF spare_income IS high AND loan_to_income IS high THEN affordability IS fair
  tight-budget: IF spare_income IS low AND loan_to_income IS low THEN affordability IS fair
  stretched: IF spare_income IS low AND loan_to_income IS high THEN affordability IS poor
  income-unstated: IF spare_income IS MISSING THEN affordability IS poor

  established: IF job IS permanent AND seniority IS long THEN stability IS very_good
  settling-in: IF job IS permanent AND seniority IS medium THEN stability IS good
  new-in-job: IF job IS permanent AND seniority IS short THEN stability IS fair
  long-in-trade: IF job IS irregular AND seniority IS long THEN stability IS good
  some-years-in-trade: IF job IS irregular AND seniority IS medium THEN stability IS fair
  new-in-trade: IF job IS irregular AND seniority IS short THEN stability IS poor
  long-part-time: IF job IS part_time AND seniority IS long THEN stability IS poor
  insecure-work: IF job IS part_time AND NOT seniority IS long THEN stability IS very_poor

  well-secured: IF loan_to_value IS low AND (home IS settled OR net_assets IS substantial) THEN collateral IS good
  backed-by-assets: IF loan_to_value IS high AND (home IS settled OR net_assets IS substantial) THEN collateral IS fair
  large-deposit: IF loan_to_value IS low AND NOT (home IS settled OR net_assets IS substantial) THEN collateral IS fair
  nothing-down: IF loan_to_value IS high AND NOT (home IS settled OR net_assets IS substantial) THEN collateral IS poor
  deposit-only: IF loan_to_value IS low AND (home IS MISSING OR net_assets IS MISSING) THEN collateral IS fair
  security-unstated: IF loan_to_value IS high AND (home IS MISSING OR net_assets IS MISSING) THEN collateral IS poor

  clean-record: IF records IS no THEN history IS clean
  past-arrears: IF records IS yes THEN history IS poor

  over-limit: IF amount > 4500 THEN DECLINE BECAUSE "Amount above the product's limit of 4,500"
  above-offer: IF score >= 494 AND amount > limit THEN REFER BECAUSE "The amount is above the limit for this grade and income"
  above-price: IF loan_to_value > 1 THEN REFER BECAUSE "The loan is larger than the price of the goods"
  no-income: IF income IS MISSING THEN REFER BECAUSE "No income is stated, so affordability must be checked"

# Over a quarter of these applicants defaulted, so the cut-offs are far lower than a lender's.
# They approve up to a probability of default of about 24%, and decline from about 44%.
scale: {points: 600, odds: 50, pdo: 20}
policy: {approve_from: 520, decline_below: 494, min_match: 0.1}

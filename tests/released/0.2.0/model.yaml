format: 2
name: demo-loan
description: An example model for instalment loans on consumer goods.
inputs:
  seniority:
    type: number
    label: Years in the current job
    min: 0
    max: 70
    reason_if_low: {code: S1, text: Time in the current job is too short}
    monotone: safer
    terms:
      short: {falling: [0, 4]}
      medium: {triangle: [0, 4, 16]}
      long: {rising: [4, 16]}
  job:
    type: category
    label: Kind of employment
    optional: true
    reason: {code: S2, text: Employment is not permanent and full-time}
    reason_if_missing: {code: S3, text: Employment is not stated}
    values: [fixed, freelance, partime, others]
    terms:
      permanent: {values: {fixed: 1}}
      irregular: {values: {freelance: 1, others: 1}}
      part_time: {values: {partime: 1}}
  home:
    type: category
    label: Housing
    optional: true
    reason: {code: C1, text: The applicant does not own a home}
    reason_if_missing: {code: C2, text: Housing is not stated}
    values: [owner, rent, parents, priv, other, ignore]
    terms: {settled: {values: {owner: 1, parents: 0.7, priv: 0.2}}}
  records:
    type: category
    label: Record of arrears
    reason: {code: H1, text: There is a record of past arrears}
    values: ['no', 'yes']
  income:
    type: number
    label: Monthly income
    optional: true
    min: 0
    monotone: safer
    special: {none: 0}
  expenses:
    type: number
    label: Monthly expenses
    min: 0
    monotone: riskier
  assets:
    type: number
    label: Assets
    optional: true
    min: 0
    monotone: safer
  debt:
    type: number
    label: Existing debt
    optional: true
    min: 0
    monotone: riskier
  amount:
    type: number
    label: Amount requested
    changeable: true
    min: 1
    monotone: riskier
  price:
    type: number
    label: Price of the goods
    min: 1
    monotone: safer
  time:
    type: number
    label: Term in months
    changeable: true
    min: 1
    max: 120
  spare_income:
    type: number
    label: Income left after expenses and the instalment
    reason_if_missing: {code: A2, text: No income is stated to meet the instalment}
    formula: income - expenses - amount / time
    reason_if_low:
      code: A1
      text: Too little income is left after expenses and the instalment
    monotone: safer
    terms:
      low: {falling: [-40, 50]}
      high: {rising: [-40, 50]}
  loan_to_income:
    type: number
    label: Loan in months of income
    reason_if_missing:
      code: A4
      text: No income is stated to set the amount against
    formula: amount / income
    reason_if_high:
      code: A3
      text: The amount requested is too high for the income
    monotone: riskier
    terms: {low: {falling: [4, 16]}, high: {rising: [4, 16]}}
  loan_to_value:
    type: number
    label: Share of the price financed
    formula: amount / price
    reason_if_high: {code: C3, text: The down payment is too small for the price}
    monotone: riskier
    terms: {low: {falling: [0.5, 1]}, high: {rising: [0.5, 1]}}
  net_assets:
    type: number
    label: Assets less debt
    reason_if_missing: {code: C5, text: Assets or debts are not stated}
    formula: assets - debt
    reason_if_low: {code: C4, text: Assets are too low after existing debt}
    monotone: safer
    terms: {substantial: {rising: [0, 5000]}}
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
    terms: {poor: {singleton: -55}, clean: {singleton: 0}}
grades: {A: 570, B: 545, C: 520, D: 494}
offers:
  limit:
    label: Credit limit
    by: [grade, income]
    table: [[A, '>= 200', 4500], [A, '>= 100', 3000], [A, '*', 2000], [B, '>= 200', 4000], [B, '>= 100', 2500], [B, '*', 1750], [C, '>= 200', 3000], [C, '>= 100', 2000], [C, '*', 1500], [D, '>= 200', 2000], [D, '>= 100', 1500], [D, '*', 1000]]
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
scale: {points: 600, odds: 43.9424, pdo: 20.8901}
policy: {approve_from: 520, decline_below: 494, min_match: 0.1}
calibration: {fitted_to: 2dd60b07e6643c13}
training:
  rows: 3564
  defaults: 998
  protected: [age, marital]
  development:
    data_hash: ce04b7476d169ff86efce6e1a43f699ba07eadd5bb7e890ba7937f026178b1de
    rows: 3564
    defaults: 998
    outcome: {column: status, bad: [bad], good: [good]}
    options:
      network: '{"hidden":[8,4],"activations":["relu"],"output":"linear","numeric_target":false,"ramps":null,"size_factor":null,"folds":2,"law":"adam","rate":null,"batch":null,"regularise":true,"stopping":{"patience":12,"loss_below":null,"loss_change_below":null,"weight_change_below":null,"gradient_below":null,"max_epochs":null},"seed":0}'
    columns_left_out: {}
    rows_left_out: {}
    proxies: ['`seniority` stands in strongly for `age`, which is protected (correlation 0.51)', '`home` stands in strongly for `marital`, which is protected (correlation 0.51)']
    auc: 0.852
    cautions: []
  inputs:
    seniority:
      missing: 0
      median: 5
      span: [0, 48]
      familiar: [0, 96]
      strays: 0
      bins:
        edges: [1, 2, 3, 5, 8, 11, 15, 20]
        counts: [432, 407, 343, 457, 449, 386, 364, 317, 409]
    job:
      missing: 1
      categories: {fixed: 2245, freelance: 827, partime: 358, others: 133}
    home:
      missing: 3
      categories:
        owner: 1668
        rent: 791
        parents: 631
        priv: 196
        other: 261
        ignore: 14
    records: {missing: 0, categories: {'no': 2937, 'yes': 627}}
    income:
      missing: 307
      special: {none: 0}
      median: 124
      span: [6, 960]
      familiar: [1.5, 2000]
      strays: 0
      bins:
        edges: [67, 83, 100, 110, 124, 140, 158, 185, 231]
        counts: [319, 323, 332, 291, 355, 298, 354, 324, 332, 329]
    expenses:
      missing: 0
      median: 51
      span: [35, 180]
      familiar: [8.7, 330]
      strays: 0
      bins:
        edges: [37, 45, 46, 51, 60, 61, 75, 79]
        counts: [964, 76, 656, 78, 153, 648, 140, 487, 362]
    assets:
      missing: 36
      median: 3000
      span: [0, 300000]
      familiar: [0, 600000]
      strays: 0
      bins:
        edges: [300, 2000, 3000, 4000, 5000, 7500, 12000]
        counts: [1325, 61, 187, 376, 350, 521, 315, 393]
    debt:
      missing: 14
      median: 0
      span: [0, 30000]
      familiar: [0, 60000]
      strays: 0
      bins: {edges: [1, 1100], counts: [2952, 239, 359]}
    amount:
      missing: 0
      median: 1000
      span: [100, 5000]
      familiar: [25, 9900]
      strays: 0
      bins:
        edges: [460, 600, 800, 900, 1000, 1100, 1250, 1400, 1600]
        counts: [356, 215, 440, 271, 250, 506, 438, 341, 380, 367]
    price:
      missing: 0
      median: 1404
      span: [100, 8800]
      familiar: [26, 18000]
      strays: 0
      bins:
        edges: [827, 1051, 1184, 1300, 1404, 1525, 1635, 1777, 2150]
        counts: [356, 356, 356, 334, 378, 355, 357, 356, 354, 362]
    time:
      missing: 0
      median: 48
      span: [6, 72]
      familiar: [1.5, 140]
      strays: 0
      bins:
        edges: [24, 36, 42, 48, 54, 60, 72]
        counts: [226, 320, 763, 21, 688, 15, 1530, 1]
    spare_income:
      missing: 307
      median: 48.1905
      span: [-440, 800]
      familiar: [-1700, 2100]
      strays: 0
      bins:
        edges: [-9.16667, 10.1042, 23.1667, 35.8333, 48.1905, 61.1111, 78, 102.917, 146.667]
        counts: [324, 328, 326, 323, 328, 323, 326, 328, 325, 326]
    loan_to_income:
      missing: 307
      median: 7.64706
      span: [0.5, 200]
      familiar: [0.12, 400]
      strays: 0
      bins:
        edges: [3.14136, 4.5, 5.60748, 6.66667, 7.64706, 9, 10.4167, 12.3636, 16]
        counts: [325, 320, 332, 341, 311, 319, 333, 323, 326, 327]
    loan_to_value:
      missing: 0
      median: 0.769231
      span: [0.067, 1]
      familiar: [0.016, 2]
      strays: 0
      bins:
        edges: [0.417885, 0.543478, 0.638104, 0.712347, 0.769231, 0.818103, 0.859951, 0.909091, 0.963524]
        counts: [356, 356, 357, 356, 376, 337, 357, 370, 342, 357]
    net_assets:
      missing: 36
      median: 3000
      span: [0, 300000]
      familiar: [0, 600000]
      strays: 4
      bins:
        edges: [200, 1400, 3000, 3800, 5000, 7000, 12000]
        counts: [1331, 79, 335, 364, 344, 356, 359, 360]
  score:
    edges: [458.91, 484.26, 503.29, 518.46, 530.9, 544.3, 557.87, 572.67, 589.49]
    counts: [356, 356, 356, 356, 357, 356, 357, 356, 356, 358]
  mean_match_index: 0.636
network:
  inputs:
    seniority:
      type: number
      special: []
      corners: [0, 1, 2, 4, 5, 7, 10, 12, 15, 19, 24, 41]
    job:
      type: category
      values: [fixed, freelance, partime, others]
    home:
      type: category
      values: [owner, rent, parents, priv, other, ignore]
    records: {type: category, values: ['no', 'yes']}
    spare_income:
      type: number
      special: []
      corners: [-104, -20, -1, 12, 24, 36, 48, 61, 77, 98, 126, 174, 480]
    loan_to_income:
      type: number
      special: []
      corners: [1, 2.6, 3.7, 4.76, 5.69, 6.67, 7.65, 9, 10.3, 11.9, 14.2, 18.9, 52]
    loan_to_value:
      type: number
      special: []
      corners: [0.13, 0.35, 0.468, 0.564, 0.647, 0.714, 0.769, 0.816, 0.857, 0.9, 0.942, 0.989, 1]
    net_assets:
      type: number
      special: []
      corners: [0, 1800, 2500, 3000, 3500, 4160, 5000, 7000, 9000, 12400, 20000, 100000]
  limit: 10
  members: 2
  layers:
  - units: 8
    activation: relu
    weights: AAAAAAAAAIAAAAAAAAAAgAAAAIAAAAAAAAAAgAAAAAC+nkM9h2BUvqS52D1MW/G9B5pIPqe7U74epB4+ZPU0vi4YEj24KIW88Hg5PbQKjrzwEa48xt2LvXbRlD34UaG8WnQHPQ5Y07s0qDU9ou9CvCy3lTxgoOG8Twl5PdTOWLwaTN48WqYKPTc9Hj0+Q5w8bTM3PAq5KD2go109do3PPG6k1DxMAiU96LkbPeZWuTzUSgw82HU2PU8uVj2CvwQ9MOvCPI3GMT0fUt484X3kPApur7tvUW09KPY/PKcQKT3Fxa08w10zPYDfazs1h/k8OtayvLwKfj0q53C8bI42PSViVTyAwkI9D5YKvV4p/jzEMEW9d9CDPfLCob0rrzc9xFlHO/rDRD34fiS9A1j+PDeWjL2wG4Q9ULvkvQFQOT2tjKG9k4NFPc1l4L0e7wU95OmmvUlEhD0Rxwy+jeQ5PeyJU756PE09pI99viWHBj0enSW+djaKPfhpgb5lBTo9xwWlvt48Vj3L1I6+zv0RPVl7Vr4bs4o97bSJvoboRj1BUps8XzQHvcaaGj6m6T+63UGTPZ6aSrs9xJ89SiKqO5Z8oj02QSW+XJJePb1dL76kwYk7hFIjvp8tiD3eAI29a/61vZcxgD5EuHK9scZGO46b9730Xro7gVa5vZ4Ccz2NHEW9sOAJPlyrd7wM5eQ9OtykO/fysj3sHfu7vz/iPVKPYzx0FcY65Unxu4rjjrp3tHE8Wd8sOsKYRzxRcb46zewZPc6sIb794xs/KsA9vp1YvDqV8kK+hLAzPOirjr3/K9o7ZfUdPcZhqzktrGM92hh7uytUGjzivoo89hsaPaYWK70UX147PEMUvesd5LmGXwu9bpWTPGZ4irxPOxU8MJ4zvkiRED1KEdq5HjVsPOd8BjtSI+o7/kAFvNpNz7uc6qU+8MoWvTzWIT0D9pK8iCvnOy7bI75uO2Y9rj/2vK+JwDviyhm81CLHuw4GJb3nxYs8EmMcvimp6jvX8bW8nPXNvKe4gD3k0AM9s0UmPcL13zwspn09voSyPIpaiT0AAAAAAAAAgAAAAAAAAACAAAAAAAAAAAAAAACAAAAAgEvZF7u3WSg8ntXRuZwM1Txn4Co7Okt/PRVNKrzyQjY9TjnQOmCZS7xOb6A8VxtGvOb5dbuCdka6bM/OO8lPrLwUxQQ9JKG6PIBE17zcksY9anZQPGeRmD3IkO87e53gPAuWDD8e9pS8PuPLPi38u7zuNKA+ckHlvO3u4z6QzNC87ilEPgYRtrvEAI89TpWHvEQEpD3TJZO8CEkIPjYEk7wA8TE8krWNu8r/vDzqgBG86QdEPYhUULvsTf88OgUqvAw5AjtU9Sm7F/W0PAN+jLsC+C499sAcu9ZlmTwLHNS75jiLuqqSbbrho7E8foOGuiUMIj2t+PS6DpyYPOBsCjkyWye8gD1XuiOfjzwgDrQ5KrMQPWQV7rqrWJc8+OYAOjAMlbyW7MY6VD2MPPNPCjs8YAk9XmI8O6lBkzyN3sc6lEHVvPRy/Dok84c8YuNkO3J0Bj1OWG07pD+PPCGV4DqYMyC9DEQLOx79zjv0uIk7iP2rPGW8hDs932Y8r66oO8J4Wr0l/kk7JSedvQp+jzv9EMS9SfqLO28Pdr1sya47zfZuvcRYdzttV6u9H3+oO+oa5b0UVMk7tGm6vehP+DtOKJq9ME55O89G4L1AF+073uY9vv3A0TvCZEO+axsAPMu7tb0hrps7/i/jvQctBT0FMj++WaeqPFt8Q76VLyw9noX4PIcI7j3jux27gMQePfDGazz3iuY98PmFOx+bET1UJ+q83b4yPakFFrzTfOA9bkHsvFnknD2JJDm8wY0dPYfxibxQgic8lPz9u4NabD0AvoG8vAm1PACZN7zAb+I8oAVzvEHHvzs2Zfi70IAjPUjnNrxOk488FjQ2vNw6xDzSz2q8O7Y4Oy4l+Lv+8xU9REY1vBJTYzxENjW8mTHCPHXtZbymWf06CNzhu5MEnzxCghi8L58mPMB9LbyCJKM8+OwavGCuo7keq7i7jm/6O1XY6btAhbI7o1jtu+mkmTwKZAe8MMAcuj0eg7vAYv+7FpnHu0ggU7qcYFa76YRuPAQDGbv0nFS6gTdPu/q3krxiVKq7pXkju0DLUjjV1hU8VgXQOz7tu7vALRC5FYexvGRprzofkxO8SGOnOz90V7ytoig877fIu4Vp6jtOer68qkUDPMb+bbyF5QY8xBChvL7HgjwaavG7hgl0PI+SO70+Ts08mCnQvEnggjzjH029hk6ZPJsJCLy2g5E8qOplvd4I7Dz0l+G8qgiNPAy5e71H8nw+FEOtvJSsUD3in529Wkm5PQhvj71ywp09jgmTvQAAAIAAAACAAAAAgAAAAIAAAAAAAAAAAAAAAAAAAAAAQ0Glvi2Haz3Kci+9oGWUPQRbpr0Maoo9CxmBvlqtfD0QhQm9WhhEPQQdC73KhYw9sGqmvM5PeD0glre8a41pPdYIA71k/Dk9rf7evE4XiT3q65+8EKlZPbH4qLzL/TM9txj8vGBcNz3tF9a8FXCHPbTdmLwEBks9hCOjvMLnFT3SfPK8e3ghPXxZ1LyURjM9IYyWvHCpEjxSKZ+8Xl2sPEdR5LxoPbm7sf3LvPo42zy0boa88hOCu/zVg7yoZTM7lYy5vEyiUryOmcS8yKV5O77XXby6MjG8dU9pvHTKM7pEuqO75VCZvC/gvbxsuCS9GNoWvCLMy7wim1m8i2eRvCADlbndL/i8zKC2vEyRW72+Cv27qg7tvB6WLLwt+8W8/PwdO578Ar1w2bG8l8dhvZbbrruIDe+8NpInvPrqBr21dJM7DcwGveT9UrxPDGK9A1lcuwEu9LzW3Qq8AzwWvQYK7j396Qi9KGz3Pf7saL1qimw9qq0BvV83+D2uxTe9JHOoPsKUS71PXp4+EJOfveIPTj6Y8Dq9my6GPh/lTr21qLq8mldyO0EKdryeD5i8TgXFve7xar70/DS93ZQIvvyFozx3HCK+EPlBPQuacb5hpQs9AJZtvmhq+zwXRFS+w4mZPGBkxb2EHzA9kF9Vvn9sAT1jBjS+U4/zPHCSw711QoI8BoKevTiEGT35av29HK/oPJ84BL6qxLc8DOoLvQs+bDwIoxq9nN/qPOR1zby4zco8MDyJPNfInjxszg895gsxPMiKo7uWxds89EnCPbq2uzzvPZw90mCSPAFziD1k+i+7urWzPQs41Dyg0Eo+DESjPBMMEj4pB0s82qXoPVjxj7zKsc095gnOPOpxaT7PcD88YpsePvxGEDxiRwM+Vs+yvJRK6D3A6L48b9xzPm/mNDzTFiU+thD0O1HSGj7x/wG99xJUPkatsrwDAYs+4LWVvGyCcj75TBC9Mg5fPgFXMb2UPpo+qz5kvlU4qz5FsCe+JKG5PrXPE74UXak+Wq46vf40yz6KbpG+RhrGPhU7M77fuA0/4HwYvq8TxD7QQCG+0DXNPjfcuL4jQsw+bnuwviwgGT8XcTu+QsLNPgAAAAAAAACAAAAAAAAAAIAAAAAAAAAAAAAAAAAAAAAA6B4YPUcjBL4BH3o81iQjvbmj4TzfT2i9mjI/PMAGkL09fhQ95WnovQUUOzyCSSG9PlHfPCZNV73TcDE8HH6EvSQgaDx/Tdi9DkUBPIx8Eb2kUKo8TcBPvaQA5zvNB229kOisOkHMbr37YcE7Y7EKvbUnbTwgd0C9Su6XO8DtW714tja77Ekhvc+8iztBVAO9iIlIPHKLDr37MiA7/OBFvfhhO7yQau28aXIOO5xo+rzyWwM8pjz+vN+xETsN6hW9gFtAvK7jPbxogNw66gDtvIk6nTvEmLO8ZAOOOiqU77xi9028WisaPWxKoDnIrds8SLkdusC8Cj2Slxm74FOyO0Q90bybPvI9CrF3u/oBKj2XT0O7PGtYPUqOOLtKn5E9A4wCvTQPkT7eVw69JkgIPir+mL1qpSw+4seLvDzCXT4JdiW9bo+YPgTAEL3tYAs+5kitvW0sLj6Ubw69/yBhPoBsWL0MqZo+nTgbvR3aDD4nDfq9++IuPgZOQL1hUGM+/qzdOq3SC7uyNPuzDsewNtwby7tFWDi7ZcReO+zVTjz5r2A8oDbKO2i9xDty8GK6rP/uO3mskjs+I/g8d7GAPH8dK7x/4gc8tkXdOzI6yLrAnDw7tXvauT+lTLsq+BW7AexGvIZvBTupCCi7hsxhPBjRUzqEQL48m8s2vubUlLyer3G8Wn24u9whzrzQeDU9Vh2ZvVRy+zyi1wy9RGCAPRCfBz3wu/i7uXe4PfR3tjsKFGY9ib02OSeCJj1KcI21apo/PKAI/zv9oLI9xyA2u5d7mT0FlSK8vWkePIy3GLy7Ixu9prbuO+z6xL2yLLa7CJBSvjW1TDzXZpK8T81uPJpGRLwZ+Iu5otMXvGxwpzykL6O87WmAPKTlabuwNX48JfSTPu3RaL6584o87OL0vYhwmT0Jl8W9H1UKPbl9ML7Iiwu7eIxKPnEwPL3aDmg9975ZvIgs/DwOkSm99vTLPAQADT7ID4o85NsGPcYpMzx5qWs9BdoKPZoq/D2c+x49AAAAAAAAAIAAAACAAAAAgAAAAIAAAAAAAAAAgAAAAIC9KkA6WjlpO24D07r846655EKBOjyO1jvwEds8b76EuRW7EDvxlks7LAgMu+1+ojhdC3S8zFZdug4k+718bAy8jgPHOdTP5b1+cOk9dMhpvHpasj0TkeW7bCHLO6yllrxCr0I91GGNvGuuBz0BHvW8izjjPV4Jlbxa1HU+Ojk6vSeHNj1hy4m8K9kFPWYugrxCltk9yvSJvOHLbz444Te9ML3vPFb6Urx48tk8FMUGvOz+sz0jOQ68r5JaPkw83LxMu6Q7iFrhujjJKruAuqO5YANAuwChMTkcpQI9MGqpO88CC7yAOgM77EfOuzVTNTvJ4R68ue4JOwAbB72CTdg7xGwZvGGdHjsYfd27rX43O7dbtLxxezc77T9AvYfY9DvJrB68jvwvO9vs4LvoOzg711m8vLGFOTsI7lG97FX3O3K5Hrz8lFQ76uzgu+GLSjuufby8ZHw8O5vCY70pNgE8rIUfvBrTcDvq7OC7mOlKO+0avby0IVU7wLRwvR3UCTzX9SC8ABOBO4/v4LtLZFk76PPWvK9NVjt8h4e9AG0KPMsXIrwYFoM7YzXju46VWzsMV968+xBaO34Kkr2dpAo89usjvC0dhTuVNeO7oD2FO5Yw97wY0l07DdeavZ+ECzweDiS8qDDlPGRy47sOmC08a437vEd8LjySt6a97gibPP6q6zvfWeG9AEKDPFB7ObzRKT09dlrYuzinwTsO3Ti8w3rtu8smozxWKW+7QxHLPL7/8Ls3xcI8yiWzvMH1nDwUGb67fj2iPECCF7sNXMU8MXDDu69fpTwWI668moCcPK+/lbutXp88BNb3uu0TvjwL8r67HhedPKY2qbxLSpw8bkKJu/VlWDzFddK6qHFpO63asbtii408pnigvIJkkzwia0W7gqvvO9B6wLroaCo6RO+Zu+QX4Tvm0Wu8vFaJPApdRbv2D907CENDuW5LwDlk2Jm7o/izO3xPUbzJwoM8U1Yru1ka1zsSq5W4i3NxOcAkX7uSIqw73IgyvAY7bDwmcBq7ZZaoO/6jtzkYM9k4nA9Eu0I+jjto99+7zgVkPGIRzLoAr0s5YfUPOkgu27pYslc6dBW2u5DsqTtwAK26iydmukPRBLv+o0k68n8Xu2WjITsrRh28nGojPChhK7xVlw06f8JVvBNmCztO94a7EqKdO8bFk7w+8is9xicLvThTfzw3wE69no5WO/lXoLx2G7M8aTQFvTy1Tj3wKYa9ZDPFPd8aCb6kXhA8MeM4vkAjOj1YLwa+vHCHPdkhBL4AAACAAAAAgAAAAAAAAAAAAAAAgAAAAAAAAAAAAAAAgMbtE75EGaQ+Jr+dvfSfwD1YZ1i9beqBPunic70/tHY+gr/LvQjHoz7tzYq9986/PfxBVr2FE4E+EoMfvfRGdT66dZG9uAsBPq+OO73XPg89JouevNYBmj227328wC3vPZJfib24I/s9szoZvdc8Bj0RhJO8pHdOPQMBULxyK5c9dZF+vRiP8z2whQa98BvePBn1hLwWjjg9oUg8vKnXeT1f9Vu933vdPTy97bzPl7k8v0R2vPMnDz0SqRW8JvNHPaoD5TwunKU9yPMXPM90ODz4aPq6QKlRu0rJfLsrNtw8viEaPYBeoL2GlWY84m+DvH1VljsKAnS9iDrpuqZpjr0Y3R89r9o7vljHhzx95C+9aGvdO94rtr0cMiI7gj3NvcTuIj1kiz6+49WLPIugNb2vFuQ7eqa3vcGcozsRHdy9uRgoPbwbSr55Do48Y+NDvW15/zuIPrq96XOzO/0s9b0GulY9KN5wvs/iCD1zZWq9/lfNPOsIAL4QD7s8b7govpr6gz6dcIi+SbZUPk5itr2iThQ+y0EPvqgwAz49ETu+TGimvOKl/7sR/ee5nOYQO8i9Yzysi1K8sh6OPYA1urxsuKA8FSuFvZKaSD2NqpW9cd99PfUGVL3yAuw8wfY7vR5QoDwHBYS9OplIPcOhk72kz309a9RTvayO6zxuyTu9ODmYPAB2f72yZUg9N+yQvVe+dz1wnlO9H9bmPJr/Or0IrYM8d3Z4vd0bRT2Cso+9WyB3PRTWUr2+zeI8Cj42vW5FbTwIClq98LExPTfxg71CcnY94w1SvVik3jyXtTW9pyIpPKWrML00GQ094xhgvXn0az0tYEq9SricPLkyMr0dSwm8PK4evPbVmLxVbhg9vHY4PWDlErsg9Bg83HcOvDQYPbyIrg4+0q8nvWjw2j04xNC8mASQPQhuK7vwjtM9dBIAvZLsRD5UWgS+St0xPkaaY75OGQ8+FFXqvfREDD5WfUC9UeJQPov3Er79JFE+ygN6vgFsHD7ooPO9K64SPnJO171x9Fk+GotfvjDekT4wwqO+5zdwPrAh9r13WCQ+lQ3lvWHBbD7r6m6+fvKpPuKOrL4c3a4+Zm34vfKOcD4=
    biases: 0cJevL9yFD5W4DE8pTmIPXz9LT1TDSo+FJxEPItUIzsmXHo9Ph5mPWK0fT0Z6lo95lYUPktvNz3UiCG9skN7PQ==
  - units: 4
    activation: relu
    weights: XRVSP5k4ub6aki4/P7jbvvL3ML512wc/d0o4vnG1xD5GRLc+xiGavsFAtz6zFiW+A5wIvrRg6D4j1g2+6SMUP9nszz4d65e+PEuYPnGAvL5r85m8eSkYP4Xhc74tigU/6vMQP97Xr77hHKY+8eLzvnzTP75TyrE+qgudvsiz7D456dU9xPG7vkGbvT6Iz9a+XTz4vq1x2D7pU42+TG4GPwkV2D704Ky+YdmYPi+FBb/Tpu++iT1vPv5CF77aVpw++F6nPmGlyb6hU5I+cXCNvqprwb7UtAk/hMuAvdiO5z4vz+c+vvTbvhHNyj6zj1++Fnqvvgor0z4YNru9O4ULPw==
    biases: 1TMcvEBOzrwoyc8+L12VPn6syD7nGKs+NwagPYBlfD4=
  - units: 1
    activation: linear
    weights: eyMtwereR0G9kL/AozUlQboWq8DjsrlA/z3jwN2xB0E=
    biases: JPogv8wNmL8=

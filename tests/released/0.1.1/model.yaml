format: 1
name: demo-loan
description: An example model for instalment loans on consumer goods.
inputs:
  seniority:
    type: number
    label: Years in the current job
    reason: Length of time in the current job
    min: 0
    max: 70
    terms:
      short: {falling: [0, 4]}
      medium: {triangle: [0, 4, 12]}
      long: {rising: [4, 12]}
  job:
    type: category
    label: Kind of employment
    optional: true
    reason: Kind of employment
    reason_if_missing: Kind of employment not stated
    values: [fixed, freelance, partime, others]
    terms:
      steady: {values: {fixed: 1, freelance: 0.4}}
      insecure: {values: {partime: 1, others: 0.5, freelance: 0.3}}
  home:
    type: category
    label: Housing
    optional: true
    reason: Housing situation
    reason_if_missing: Housing situation not stated
    values: [owner, rent, parents, priv, other, ignore]
    terms: {settled: {values: {owner: 1, parents: 0.5, priv: 0.3}}}
  records:
    type: category
    label: Record of arrears
    reason: Record of past arrears
    values: ['no', 'yes']
  income:
    type: number
    label: Monthly income
    optional: true
    reason: Level of income
    reason_if_missing: Income not stated
    min: 0
    terms:
      low: {falling: [60, 110]}
      fair: {triangle: [60, 110, 180]}
      high: {rising: [110, 180]}
  expenses:
    type: number
    label: Monthly expenses
    reason: Level of regular expenses
    min: 0
  assets:
    type: number
    label: Assets
    optional: true
    reason: Value of assets
    reason_if_missing: Assets not stated
    min: 0
    terms:
      few: {falling: [0, 3000]}
      substantial: {rising: [3000, 10000]}
  debt:
    type: number
    label: Existing debt
    optional: true
    reason: Level of existing debt
    reason_if_missing: Existing debt not stated
    min: 0
    terms: {heavy: {rising: [1000, 4000]}}
  amount:
    type: number
    label: Amount requested
    changeable: true
    reason: Amount requested
    min: 1
    terms: {large: {rising: [1100, 2000]}}
  price:
    type: number
    label: Price of the goods
    reason: Price of the goods
    min: 1
  time:
    type: number
    label: Term in months
    changeable: true
    reason: Length of the loan
    min: 1
    max: 120
    terms: {short: {falling: [18, 36]}}
  loan_to_value:
    type: number
    label: Share of the price financed
    reason: Share of the price that the loan would finance
    formula: amount / price
    terms:
      low: {falling: [0.4, 0.7]}
      moderate: {triangle: [0.4, 0.7, 0.95]}
      high: {rising: [0.7, 0.95]}
  expense_ratio:
    type: number
    label: Expenses to income
    reason: Expenses in relation to income
    reason_if_missing: No income to set the expenses against
    formula: expenses / income
    terms: {light: {falling: [0.25, 0.5]}, heavy: {rising: [0.5, 0.9]}}
  instalment_ratio:
    type: number
    label: Instalment to income
    reason: Monthly instalment in relation to income
    reason_if_missing: No income to set the instalment against
    formula: amount / time / income
    terms: {light: {falling: [0.1, 0.2]}, heavy: {rising: [0.2, 0.4]}}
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
scale: {points: 600, odds: 50, pdo: 20}
policy: {approve_from: 520, decline_below: 494, min_match: 0.1}
blend: {network_share: 0.8}
calibration:
  fuzzy: {intercept: -6.6887364, slope: 0.11227506}
  blend: {intercept: 0.18800658, slope: 1.1796572}
  fitted_to: 348795cc202a352e
training:
  rows: 3564
  defaults: 998
  protected: []
  inputs:
    seniority:
      missing: 0
      median: 5
      span: [0, 48]
      familiar: [-48, 96]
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
      median: 124
      span: [6, 960]
      familiar: [1.5, 2000]
      bins:
        edges: [67, 83, 100, 110, 124, 140, 158, 185, 231]
        counts: [319, 323, 332, 291, 355, 298, 354, 324, 332, 329]
    expenses:
      missing: 0
      median: 51
      span: [35, 180]
      familiar: [8.7, 330]
      bins:
        edges: [37, 45, 46, 51, 60, 61, 75, 79]
        counts: [964, 76, 656, 78, 153, 648, 140, 487, 362]
    assets:
      missing: 36
      median: 3000
      span: [0, 300000]
      familiar: [-300000, 600000]
      bins:
        edges: [300, 2000, 3000, 4000, 5000, 7500, 12000]
        counts: [1325, 61, 187, 376, 350, 521, 315, 393]
    debt:
      missing: 14
      median: 0
      span: [0, 30000]
      familiar: [-30000, 60000]
      bins: {edges: [1, 1100], counts: [2952, 239, 359]}
    amount:
      missing: 0
      median: 1000
      span: [100, 5000]
      familiar: [25, 9900]
      bins:
        edges: [460, 600, 800, 900, 1000, 1100, 1250, 1400, 1600]
        counts: [356, 215, 440, 271, 250, 506, 438, 341, 380, 367]
    price:
      missing: 0
      median: 1404
      span: [100, 8800]
      familiar: [26, 18000]
      bins:
        edges: [827, 1051, 1184, 1300, 1404, 1525, 1635, 1777, 2150]
        counts: [356, 356, 356, 334, 378, 355, 357, 356, 354, 362]
    time:
      missing: 0
      median: 48
      span: [6, 72]
      familiar: [1.5, 140]
      bins:
        edges: [24, 36, 42, 48, 54, 60, 72]
        counts: [226, 320, 763, 21, 688, 15, 1530, 1]
    loan_to_value:
      missing: 0
      median: 0.769231
      span: [0.067, 1]
      familiar: [0.016, 2]
      bins:
        edges: [0.417885, 0.543478, 0.638104, 0.712347, 0.769231, 0.818103, 0.859951, 0.909091, 0.963524]
        counts: [356, 356, 357, 356, 376, 337, 357, 370, 342, 357]
    expense_ratio:
      missing: 307
      median: 0.422535
      span: [0.052, 10]
      familiar: [0.013, 20]
      bins:
        edges: [0.22293, 0.28, 0.333333, 0.376884, 0.422535, 0.479452, 0.545455, 0.631579, 0.803571]
        counts: [326, 313, 331, 332, 323, 326, 337, 321, 320, 328]
    instalment_ratio:
      missing: 307
      median: 0.169271
      span: [0.021, 4.2]
      familiar: [0.0052, 8.4]
      bins:
        edges: [0.082021, 0.106589, 0.127226, 0.148148, 0.169271, 0.191571, 0.222222, 0.270833, 0.362319]
        counts: [326, 325, 325, 318, 335, 325, 312, 338, 327, 326]
  score:
    edges: [465.63, 479.28, 494.15, 516.53, 532.49, 547.59, 562.12, 575.81, 592.21]
    counts: [356, 356, 356, 357, 356, 356, 357, 356, 355, 359]
  mean_match_index: 0.6894
network:
  inputs:
    seniority:
      type: number
      special: []
      corners: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16, 18, 20, 23, 25, 29, 32, 41]
    job:
      type: category
      values: [fixed, freelance, partime, others]
    home:
      type: category
      values: [owner, rent, parents, priv, other, ignore]
    records: {type: category, values: ['no', 'yes']}
    income:
      type: number
      special: []
      corners: [22, 50, 60, 67, 73, 80, 86, 92, 100, 104, 110, 117, 124, 130, 140, 149, 156, 167, 180, 195, 208, 233, 260, 325, 610]
    expenses:
      type: number
      special: []
      corners: [35, 41, 43, 45, 46, 48, 51, 54, 55, 58, 60, 64, 68, 72, 75, 77, 81, 85, 90, 91, 97, 105, 113, 135]
    assets:
      type: number
      special: []
      corners: [0, 1200, 2000, 2500, 2800, 3000, 3500, 4000, 4500, 5000, 6000, 7000, 7500, 8500, 9900, 11000, 12000, 14000, 15000, 18000, 23000, 30000, 50000, 100000]
    debt:
      type: number
      special: []
      corners: [0, 62, 125, 200, 290, 360, 470, 600, 720, 900, 1000, 1300, 1500, 1690, 1980, 2160, 2500, 2900, 3000, 3530, 4000, 4800, 7200, 9700]
    amount:
      type: number
      special: []
      corners: [120, 250, 350, 400, 500, 535, 600, 700, 750, 800, 900, 950, 1000, 1100, 1150, 1200, 1300, 1350, 1400, 1500, 1550, 1660, 1800, 2000, 3200]
    price:
      type: number
      special: []
      corners: [270, 500, 680, 820, 930, 1000, 1087, 1136, 1196, 1250, 1300, 1357, 1404, 1471, 1520, 1575, 1625, 1675, 1735, 1825, 1980, 2150, 2300, 2680, 5200]
    time:
      type: number
      special: []
      corners: [6, 12, 18, 24, 30, 36, 42, 48, 54, 60]
    loan_to_value:
      type: number
      special: []
      corners: [0.13, 0.272, 0.349, 0.415, 0.465, 0.516, 0.563, 0.609, 0.643, 0.682, 0.713, 0.742, 0.768, 0.792, 0.815, 0.834, 0.856, 0.875, 0.898, 0.916, 0.938, 0.962, 0.985, 1]
    expense_ratio:
      type: number
      special: []
      corners: [0.09, 0.159, 0.19, 0.219, 0.245, 0.267, 0.292, 0.312, 0.337, 0.357, 0.379, 0.4, 0.423, 0.45, 0.475, 0.5, 0.537, 0.576, 0.607, 0.662, 0.726, 0.81, 0.94, 1.17, 2.4]
    instalment_ratio:
      type: number
      special: []
      corners: [0.028, 0.056, 0.069, 0.081, 0.0923, 0.1018, 0.1111, 0.1207, 0.1289, 0.139, 0.1491, 0.1587, 0.169, 0.179, 0.191, 0.206, 0.22, 0.238, 0.26, 0.284, 0.312, 0.365, 0.433, 0.56, 1.7]
  members: 2
  layers:
  - units: 8
    activation: relu
    weights: AAAAAAAAAIAAAAAAAAAAgAAAAIAAAAAAAAAAgAAAAACfegU+a7hCPhEGo72zFZy98Z/UvSOO073DheY9Cjz9PSZ8jj0aP4c99HNuvc0zaL2T1JG9VBydvVTTmj2Y2aI9dEGEPdtWgT2V5Vi9Ck5IvehCdL0yHGy9g9OPPalclD3wABY9PBhYPPg2Lb2Iwt+8LPPkvECisbzeIZc8SARmPWWX8DxfFTI8jmDPvIA2p7wYCWW8+M0CPKRWdDzzqlk9Nk3JPJLoHzy2jWu8oZE8vBhCTrvoqHM8AM8fPL27RT1xXX48WB37Okhj/roIesI6PHFrPBbE1jwC9H07IbfAPOXh/zuNMWy8SqMxO5Mq2TuAEck8iGkFPRB/A7q0RK47jG+oOqqu4LwGKfs8r+EGPW7EDT1SwCk9Zkulu89ggLy04oC8+koRvXHCLz1M+iM9O0QtPdwgOz30HVi8UMJMvfJ+7rxvIiu9wLJKPQ9MMT0HeUc9m5NJPQRioryc74G9tjuDvSANYb1RuGE9CPpMPf88cT16D1w99ILhvC6Tr73Eq6y9sN6XvUSpdj1sTFo9Dn2GPZipaD1V7im93jC7vSONvL2u97u9jpmVPTcEbj2DtpQ9yap+PUQhXb3Nc8y9gj7Mva5xy71DcJ89H9CCPcETnz1VSoY9AXV5vRdU5L2A/OC9rI/PvcaeoD29cIM9AMSfPX+fiT2v0Iu9YxPzvd6tAL6YVOG9PtKlPXNJjD3TAqU9qACQPdY6y724MwW+OpgLvgqX5720xKQ9WO+FPaoFoz2dOo09XgL9vVWnDL4b+BO+GAIYvgIKoz07c5o9nhKyPTt8lT1c8iK+//YWvgD6H75tHzy+7eSiPRVTqz2pCcQ9ERuePRCFUb5klBy+chIevjKpRb5Up5w9S+KmPWs6wT2cipw9CKBWvm+GHr6QRB++RPNNvrYHkz2VpZw98Zu1PX06mj1mKFy+iAwoviIgHL5Bb1G+z2d5PSbuij2cT6A9WXiWPdITWr6SGie+93ThPDBKpD2Ioe+8y6XNtCKrQjdEt+E1Q3ypPNY7mj18al69yr1WvGL6Szzn5ek76r8bPF6cGTv08Ge8jqB0vKl6Ajt6eMO6idy6u6g3ETpxID67NL5Gu7rlb7zKoVc8huNiPktZEz5wUT++4Y2AvXZnb7zGR3S8J11APqgOTD3+S9Q8ku+QPNLxcrwuLUe82eaivOjM2rxYass88SAZPN5+rjwrGq094L5luiQtlbzdXp68DEOGvNRfvT3IdJI9dl8YvW/amLyWOrs72AsDPCgEhzzmkIE8QtbCvI37tL2dHQY8IpMtPEg8VbyTGpW8/MjTvJTB5bsGykA6/DucPPjTWb04O0i8zKO3PBzlZDx0JdE73lgcO7Leprw4ggO+q//DPJrakjuo6di7VJ0OvYjq5Lsj3xC88N6qPVitEj1hLoE9SH/cPEDEPLw8vim83BuMvCXRcLyit2A989S7PMZ2uzx+0gk8XmNMuz5xgDvcr/k66bGmOg6OJj3o9xs9AAAAAAAAAIAAAACAAAAAgAAAAAAAAACAAAAAgAAAAADxjMO7pIkTvDaCpzs2kow8jG1oPEhLqjt+opS86wU/vMLrcT5osG0+g+KVvtASZ77MY6G+KsMIvuJ9cz6iOHI+Qsk5PRzfjTxmzUO9bYsxvQe9Nby7Np28xU5ZPYyJuD300Iw9QgP8PMUClr3zvMS9oQTcva+Oxb0aNSQ96NJ+vPDTZj0QQ9A8Q/WEvcTuvb1sx8a96T3CvRLXFz1AxZu8osN8PWpD1zzyQoq95JK4vf5Iv70vd8C9bGIhPZBPb7zAPIQ9JznRPDgdhb0Auq69Ii2uvZnSvL0U5R89WAwPvAmBbT3sVMI8cJxqvSoomr3LZY69bnWtvXOpGD0LERe8JIhHPQQarjwhi1C90AeIvSNJeL1rb6G9EwERPUhu+7vMDCY9A3ORPAZoO71J5WC9BcxavSB9lb3laQI9aW+Tu776+DwOy2s86NEjvTSYOL1sbTy9WrCGvcT45zx6Xxq72tcrPNfjNjxm8Qq9XJ7QvCBTlrxOtiK96HbBPMjBDzxGzmA7tCIBPD5e07wQ9ou6/GZIu1tDwrzsA5s8Aj4pPP4qfrsMGT87GEo5u/3qmjzq4EQ8VAicu0o0nDuCABM8qjPzuwyLHbqMCtI7576rPIk/jTx6OwA72o35u3YNDjxftRq8FwU6uzTaYzyQbLU8lwuqPIo0MzyUBjG8ac4RPB6UoLzJyBO8pQvkPOJ21jwsptQ8oDCxPDBIebxcyI87JJjtvHcyRbzu7vw8rGrxPE53Az0U8fY8IfKVvKYHRjst3RO9UDlgvLFkBj3DKQk9FLEUPTTTHj2UI6K8dWvdOqBiH736woW84QAgPWfBFT1+oiw9aWpVPasCs7yOEHC6JrQkvZ2Op7zJFC09b+gcPaZeOT3+EHo9nh/jvP389Lrymx6906u1vMDKLz37HyQ95TFAPQHDiD3WLPe88jz5ulTDDb1KG7G8GVAtPcqTKz02bz899FiMPe4n8rxlJv+6PwoIvTohorx3TSQ9pcIvPVFgMz3AD489wZnyvOo5M7vkugO9oGChvFCwIj3ea049ex86PTVqlD03kwe9IMeTu8Ck7bxI+3a8nYYbPTrhVT3e1io9fniTPTHD9LwWLiW7cHMiu5BdA7p9mRo9uPJhPTkjLj0U4JE9VISEvFCqbjwE/Yw63K5POmqxWD1GP5Q90ytbPdnUrj1a/GW8HRaFPAAAAAAAAAAAAAAAgAAAAAAAAAAAAAAAgAAAAIAAAAAAxerNu/Wyo7xM9QG8U4JRvAmKG7uPT9K88ihzvERWHLzCa5u7ZMZ/vKnTaLxSAWG8082ku6Sax7wwgWG86HvVuh0XlLuILVO8dWCWvM9bZLznlOy7c8u4vB4sX7yFZ4Y7mtulux3yULxfoKO8pGxRvDpDGrwbI6e8KlFavBju1juQUSO6qTcivAdoo7xcqkC8HEIFvLkyi7zuqVq8F9kNPF4TGDubqwm8yD6avBAeKLzaHtO71CFRvEO5Vbz4hBY89Q+GO0Sx8bs0wni8bjXkuxhUhLtVS+S7cclRvOyBFDwSvpY7uR/gu0aT/bu3rEu7wM/MuKhUbLrAr028vfkBPBl9oDvMV9S7ALWkN6Z2jTr5y7E7bpcbPDzYU7xRWsc7njaLO+qy37sSTBU8tGHLO9SDQjxg+6w8tvBgvJCNPDsccYU7uZDou1qfhTw2umI8kk+mPIKVBD2rbWq8AKKtNmZhJrsi8K+7xkmKPHqelzypNqc8CaIKPTCvZ7zg7zK7GivFu4tSGrtZtII81kWtPJBUnTwi6Qw9zHxavNZBfrsivqS7niDgOsCFgzyz5848y6eaPHunEj3hs+u7mNylu3iVtbs8m+c7J02RPJiN6zwOCJk8/D0ZPcamDTu1/O27+EeWuk/I1DwGv148KlCvPF1JBjw9bAA9+zK/PGmHl7to8AQ8XuJHPeblDDzfHDo87WgTvKhnvzyGJGM9EkRtO9u2kDwvPpk9oBOJOQrvkbtxfQW9/FS6O+jTqz1i31Y8EZnhPHFHuj3zaKe7VUxavIhNRr17uYK8qA/ZPTRlozxy9eI8Pbu+PXcv5js+AUe8Ro9JvSh7lbxvONo9rnSsPJXyCz0akso9ldIpPJyMUrzOrFO9juK4vCOK4z3GSdg8X0MjPT7izT1gUMI8AQ9VvIfmWb2o7M+8zBXrPXnU/jyqeiw95qTUPdPA3jzbFHe8pGZtvfnr47zzke097UcJPUqgNjxx/aE9E+qGPYwW97uz53C9JcWVvFDR6T2qu6g8CnurPKpf5DsOOTi94AewvL4fr7xybYi8JAeSO1uBgjz3Qco9oIuoPIBXJ709qL29bRo2vju/873XRAo9fy3uPbdfnT3VrV48vtH2vH8Qrr0m0hS+KE7BvddE+jz3G3s9rAx7PZPO+ztUMLG8GPSgvW5nBr6Z4ZO9PyXkPAyXnzyTtFE9B+0MPG4UfrxJyZW9iATzvS3Zeb3sucI8UKFiO+i0Hz0WuAc8xukXvPKTybydqn+94IjmvM6oojwxmoa8qVjAPNbCwDu4uFc7D2U1PQsrSz0E0Tg8c8g3PHxCEL2O41i8bHBIO5guEjxQImU9T8adPbTHXT0r7q472eJAvXoSRb0RkeM6idObPAyjhz3A38Q9k2uXPYYqcrs0WXK92EyCvXz9sLnoa748YrOLPeR05T3/EJ89mQAZvEkVhr02jp+94pEou1pZ2jylbo89cREDPs41pj3js6K8iyeVvQjHpb0S/TG7n1f7PHLKjj1FrQo+R9yyPXBBobwAAJy9lmSovbK5Ybphpv08ukeLPZXPDj5cc7w9V1eUvLY7pL3oR669ptiFu6KOAD2AN5U9aPkgPvfj2j2oMKS8QPi4vY8Es71u2sW7ZKkGPXMmoj3MCi8+cOftPcAHwLw76Me9sqO6vRdAIbyD9hE9sIWvPRDaPj5jw/U9IE32vKEz0b1MI8+95MSsvKh1Ez10gbU9iGhDPlgn/T2IaE+9GIbbvWpQ5b0EWey8NJEWPd6LuT3beUs+gYoDPnZPeb3PkeK9L4IIvoJKDL2AyTo9X1K7PZ/jUT4Lrws+pr6KvU5e9r3EMhy+CKMnvZlwVz12lr09SIFVPtkfEj6OkJG9OC8MvvVBIb7w8SG9sVaNPTIqwT0Sv1c+sygXPmoLlL0EMA++Gb0vvshxeb0/N7E9gszRPbjJaD6ZLx4+E9W8vYNVF77OWTy+fM0evncesz2af9g9lkl3PsCOIT5JOga+ADggvrZGOr4vdR++VHqTPbh00z3kNHA+hCsgPsjT971MBw++HyUzvhieGb4ID3g9vNzPPctIYz6CCRg+35zovRK2/b3tNuQ9IxKXPoz8sL0Oaiq9PGCCvazqC70YuQw/EeMkPg/OmTpzXjq8PwIFPaMehDz6lFk89GWSOyscgzpD1ZK7Sv5buyAT2Lsa9p88bhMiPM3lEDz8OEE6QCRBuc4NnLs8sa27MNDJOiCqeTq4hrs6sCxCO8R+xLuGNRK6wuOWu4xMyrtpHzM8ywnbvPRwJbwATq27pPRnvJXFoLnSUIq7LP3wu2vRnzwyM2+9uZidvEJpQ7zNpp28ZvNuujeRo7vLfwa8UJniPMx4oL1aEvW8JKWcvB1Ey7zfdHK6G5OwuwPFJLyAdgM9yZ+5vRqzHL0mDrG8UazXvHK6F7txtbS7W3FhvGC6ET073NG99sc7vVbbubwmG9S8mZjmuw+4ubvg4mW8IYQiPV5o773I0Vm9B/TIvKb6x7wCfEO8igaUu2F5XrwAvDY9xwgIvuXgeb2r7uy8RLS7vHeWdLyoxTu7NwFBvG7OUj1RCB++OemQvRWQGL3PEsK8tBuGvKh2Kjq7tzS8//xfPcwELL7J9p69WMAtvTDqwry3LLS8hYX7OnEHL7z89Gs9MqI4vlVZrb3i9kK9A4e+vGBb3bw6uEQ7SComvBAMfz3bwEK+z0C8vUkzUr1rj8K8UlvqvFQVcjs+4he85DaOPfwuTr5ckNK9F0iCvdsnyLz3bO68HMTCO7yb2rt1xZs917ZevkST672v0rK9ojzavLaeebx3hGw8QNTTupI8uT0WVXO++bQIvuj6Db7EoPS82sY6PGbwhD1QXna5ncbBPVjJfr5krgy+GGkavjvZ/bwsOYs8WoeNPZo3ibo2J7o9mdp+vuVCDb4moxq+9Bv3vJ9jjTyHj5Q97rSdu+WNsj1mEoC+gUgNvrWmGb7iu9e8+q5lPKCclT1CSmq7OPC3PfIlgL4cTw++09wXvuIxz7wUbX88Sm6ePSpyHzycorU9YJaAvrBUEL5MMAy+T+OfvIYUijzCAKg9J8n5PMiRsD26f4C+C7IQvqoLB762LoK87nTuPD1isj18e/A8+RmgPVz7P76UV6u8DJPBvQhfVTwjnOY8+X6yPQAAAIAAAACAAAAAAAAAAAAAAAAAAAAAAAAAAIAAAACAVEyFPbzVerxME7G9t/QMPJoNsDzaQ627rk90u3Ez5TojsoM9bkpcvHv5hr1TKxg8mi6yPPCnZbuUSJW6SEHsO3QqbjzuVcW88N13PIazezzl6u48xmyMO7r/XLymtbW7qAXVvDwj77x+/z892SqlPLNQAj3YSVI8WsXGvPl1mLxynf28FujpvIVSRj279J48BI4DPQQYezwHv6W8fQqsvJHLEr3i0eG8NQBFPcdpoDx8L/Q8UKhdPA33m7xzAte8s1MkvcCm1rw9DEM9arqkPORb7zyu3Fc8yQiIvB6G5ry4gyG9zonLvPXpPD0g8p48xznlPIl5Rjxndg+82S/cvD4WLL0J5s68i4dAPWctnzz9gOI8nqhMPM8SMbzBddy8H3EvvVb8zrzUYz49L4qRPFNG5DwyQEk8RVhFvAe32LxdRBq9EoatvOOPKj0y+2g8fEnMPG5sJTxduxq8N3CzvLrZ+rxkWo28C+EpPbfzWzwSYMU81gIWPBBH/LvaUKi8IvnRvFCYc7xAyC092+FePKTzwDz68xA8WW8HvI9vq7yM3Ye7/lsyvBGvFT2LQ0g8N1GkPGyv5TtSaqO7RmKNvHTZ9zqGPA68V9gSPZpzKjxOunQ8aCN7O9MwOruCkI28GPPqO8rK87tluRE97OAQPIIMLTwUBPE6mNnpunAYj7xEsRQ94Y4lPdm1bL1InUq82xfRvGH+2rtyFYM8btD3PMhWKj3pHDI97duCvbsXgrx7wg+9sLIzvGFMiTxBJAo9jowyPQ6qNj0sMY29zQaVvLiXLr3l91m8391tPAu6Dz1+LTU9ZiE2PdWcmb0q1qm8wko9vczjmLyHaUc8pMX9PCgkQj2axzU90V+zvfPruLxA8Fq9tJXWvJjeNTyljfY85NRcPbiNND3gsr+9pqLbvOo5g70sn9q813xaPGpaDz0UPH09mO5GPSDq1r0iwmW9pnmXvR/cAb1wtA89zEJPPWfyiz1SNXc9mx8ovlNg973kiw++JRpLvR4Klz1MqgU+Z1mYPZRTfz3M9ie+Naz8vVRzEr63qEy9RgKQPYjLCT4AAACAAAAAgAAAAIAAAAAAAAAAAAAAAIAAAACAAAAAgAbY6T0Smws9uyhBvpPy6LydVTm9+RrDvXoTxTz3BrM8EOIiPXy36ztYBgu9zlhPvMgDDL0a4am9QtgBPNSLWzwAklI59TmVO9Bat7w7vAK8g4kIvYwaj73wACK6zWkNPM8Vy7ps6HY7eUW+vIQX77tBLwS9J2iDvefIubrSLr87BjFlu8Lg9TrXer+8SsfCu8Py/ryEHHq9sv0Uu1BShzvjUaG7cJihuheAq7x4SZm7x1TxvKWEX72DZrm7glnzOuYK+7vIXJS7kQaNvGWkK7ssO8O8rG4qvS+4NbzAPsi5bFAbvPZvyruuwEq80B8pOQqZCbxEr9e8X4s5vIKJw7rxqyu8VRsNvJuhGbzEOTQ7rMtOOyd1U7yXx0K8OCZPu6fs+7s7nAK8ndPpu1KInDvhI/w7IAgMu6pJKryhQbK70R+6u9iu8bt04T67yWUAPH+9Vzz3eSM8TtkWvOg+A7yvPEG7MCFBu9sa27pJawk8dhNxPApdUDyk39W74DvYu23IV7uXws+6/OSQOzqLJTw/X4s8rsaxPAkG+bsPXuy7Nltkuz0Bz7ostEo8MnctPEhgoDwLyeI8/egrvH8ECbyoLpm7xjgNu/pEfTyaVDg8X7epPC2SAT23X1y8SLogvG+iL7segfW6gXiAPJNGOTzH2ac8JccBPYbCV7xiNim8OoEEu6qIMLuIB508okFMPLD4lzzA1gs9VfpDvBSjYbziqzi6MhE0u3Z1uzxW9lI8mxODPC64ET14fhK8aapXvKAHITvgWx25TPvFPNDBNTzZF108HxERPQAYBbh9+B+8UIb1OejXJznQH8o8kP8aPP0qLzzuSAw9QNqiO8xqKryz0406Xs2uOtCsvzwQy+C7IPBOOxDA/DwCMO87moK3u76igTp0Ua87nIq2PESqULzXM6s6wnr2PN6OqTx4sQc7/IO/Oh7UMjzCbpo8XFHHvDOg5Lr5w+M8dTQnPVBPHj0nduQ6n9RsPMY7WDwcsx+9QLwGvOQJzDzIQoY9pnVEPT6KDzsseXo8OjKkPDfNI72/MUS8H/7CPGMugT3MBFE9AAAAgAAAAAAAAACAAAAAgAAAAAAAAACAAAAAgAAAAAClBQ69wh65vQH4uj0Z8C49bOOXPdiYrD2t7CW9lr6Hu6Toq7w4E7q94yB4PRfaGD2umqE9lyarPRTtJL1ATaq4GQ9OvHBZ4rxEw6w89CvqPFARkz3r0qQ97jLvvMfbpTtILPa7/tc2vKSNxLu7u9c8xuk1PVZqlD38mLa8QBEIPNBiM7oQU2+6/QwfvEa1nzw70wA9oMeFPYbbRrwodkc8TmCKO3zRbDuW23q8Ggb3O1S5ODxzqR49/a6au35ceTzqOpo6fDZzO8/6ErxQri064oQQPJKirzy4wMK7vJgEPIz6Q7pfB4g7CkdruxUwC7zsS8E7wJIEuswFz7tmuEc74JV2Okiu0jugkd246/wWvFZQQrxoE8K8rjvOO6ydibuyvCU76j0JPBoKUzuUbCm8K5XovECUPb2EQHU8Ndo0vAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAuvECvnCa7r2KX+09Gub0PZ31Wj6AKUM+QWUPvqRCOr3YmM+9KTLJvXKc6D1j/M89sIpLPmnYND4OMXy9FjQtvbb1CL1yO4i93PnDPflCkj2Godc9EYPDPVMKCr2/u/m8+HX5vPb2Kb1sl7U9HvCMPYLZuj1fEq497I/tvNJ247wbdfi8A9EbvQsGqT2dUYw90DK6PY0DrD3OudS8CNnGvNA29bx1DBq9sQimPa5jij1pN7o9HsaoPbb147w+Eq+8gxvvvE8QE73A0aA9P/uAPdK0tT35ypw90//svP1lkLwIJ8u8z3/NvP2OhD0Gkd08jySnPbb3VD23UNq8eHp5u4frpLx1RKG8N8RDPQDQ3rdGAZM9plQgPQHt2byWwTA7+JB+vMSYfrwoKCA9vX7Pu/vXhD2YW/I82BDXvGg5ADygxWS7P3kwvCxdxDziQiK8WGg2PURExjzgus68EmFBPBoXGTvO6AC8gs6JPMq8Tbzkjbs8f9OaPGDWxrxbok480MemO9QtXrvWyg08uFV6vNL1azyY8W48A0LFvIK2ZjyrwAM8kM8ZuiDptTlkpaG8kG+/ujzopbt7vMC8roxtPBO/IzwHWBw72bUBvabayrxU2oi9b1zdvGqHsLxgO2k8+h0yPK1pkTsS1x29i/rcvFQCo72RCSe9QMGJvEa1CjwU13Y81lYnPEpFW73Q0/i8nHu1veuqc730rra7IvfpO8mPiTyudFU8yeZqvbLBBL1tlL29Fg+SvSRaCbuOJaw7bHiWPI6agTyTdXa9BK4HvUOvwb0qI6O9UAMSualrFTsMEdg8c7KlPNztgb1lpAu9n43DvfdGqL1dbkI7gBiPOsjbDj36pc08ZOeYveidDr200MO9yRCrvW4lGjz6xsY7WPYwPXkpED1hma69zygbvQrxy73za7S9n4TUPPXLMjw1zXw93PzdPVYu0r0IpzS9tz/ivW781b18kiw+lit0PFkpkT09vBo+jvYWvszgi70nHQe+eHsBvu/gcz5GGnE80U04PYU+jjy6m0a9wLsyvRi8NrwVE528ZJxsPVWKuD2nNxK8GB48vW+wcjxhNb49kNDpPfB6OD3dMDa9T31YO2t1J7xtgTu9UqorPMhAfj3U73Q9B3kRPXT/J70gMGA75gEuvKcEMb3W3Cw8z3ZjPdGAaz2GTg49CZsLvfOnojt6IkO8Gd4nvYKuCTzM4k09sKVZPUwT+DwZowW9iGvhO9CfRbwpORC9n6z8OwT8KD3DfjA9RF7TPOkuCb0+Fx88JzIRvOZLrrz37hA82zzvPCzdCD0gk5E8xLz+vI3GVTyS87K7YvKBvOLGGTzIb8A8Edn5PGgHTDx2ddq86pp9PMsovLv/oYu8OMtmPP0FrzwMWew8PEMiPFKO1rxnqX886GbAuyXYkLwUhYA8P0VfPOCZyDwk4eI7Wwe2vPUPdjxcGb+72ziRvFmthjwP0js8MG6VPM78iDuiyYy8cHJSPPCVzrtsMZS81X6EPEQGIzw2+Cg8bNmuOga4d7ypZjU8mkMGvGpBoLzuWJg88mI4PNweHzx+sgc7Xgt8vKjC2zsWkxK8okeLvDK3mDydDw08FwCgO9BqYzkyJGi8i06fO/Q1GbxFUn68lj2VPOtdwTsUisy6i6ITOhn/Z7y5OMS7X+z/u1r/WbyG0JA8xS5eOxBNFbzwVA86TIJevJUAALxfg667KPYevL4YdDzwAzE6mG51vIJBu7nB9ym8h9UFvAa6lbtVnwa8SGctPNMZCLsEIZG89tq9ujtuDLw0zii8tB70umAfdrsIEdq7LgzXuyH3vbyIqrm7M6TNuyyxSbyA/2s4OoH6upKLaLw0qy28MjbWvNhBPbxL36m77OpvvGLzrDqZfws7VDi6vKh6i7x5oA29VBqavOImpLtIA468J0NWOhh5/jucK9O8FuqcvLx2Hb2MSK+8gsWEu7H1orzFpD87N4FcPExVAr0w5OS8Uu44vcTh0bywtUS6+aGevCcqrjz/EuU9oKVavTSVDr7SnKq92rQ6vSdX7z0sWh681zK2PaStRT6cjJa9Bb4YvrQ6yL2kpFy96GmHPsx+Mbv2ySA+E9nNPqhgDr6jCCG+KFbmvTJpjr3qqZo+m/BgPDLwOT0b0Zs8p2NKvcZSMr1a0T+8OAiZvPZqYj3sRcc9MiMHPb+OD7vhv9y6rJaaPYda/DxhImM9df4KvAdInLpCSME8KdsZvNoW0jzDnJ89Len2PIFybz0sFjG8eQAQvBgHeDyERU28hvDxPLRZoz3wCAw9neFqPX7MUrxS1Xy8cMhNOyEWZ7zZkfw8hIWkPSquBT0g1Uw9SouCvAGE77zwHPu7dJ2VvFTQAj33raw9UZYJPTioPD0MFJe8DtoRvR8K5LxeYtO8keccPZznvj1/+RQ9Cbs3PXJuuLx4EDO9czT2vLZK5rzPrSE9BFK/PeLTEz0Puik9/L+tvEjPNr0UWea8nVXlvFkEEz1terQ9ngcAPQ2nBz3QGpi8DiAqvYvFzbymQcy8zS/6PCPPmD1Qa+Q8ls/FPDzhcbwhlBW9dBSkvGrwoLyBTs88KhJNPbmJxTykdHE8KDclvGohqrzv2Gu8UMpSvJphijyEeGs8Zd55PHjGozqYHqq7IIYHupjU1Lv+DJS7bIZlO0g7T7x4qgA7PuWGvADJJDp8ffg7HUNVuxg8wbpoS126vWinvC4bbbv7beq8Ji/pOgqfETywPgC6VCzSuWjmnLv7cb28hnIdvJ/OA72dMr464kUsPIpEKjsmz2c74eMkvFP857zaP2q8jLgSvfx3LzudAGU8qt+4O2R+HTz25am8StY2vWOtmrxP2CO9+MxkO4ZLuTz6Iyw8FPJ8PKyE/7zwrY+9kxW4vCMBP72gg6I7jlTyPKKYZDwMMKs8pA0nvStXnL0hJt28YnBXvepu8zsSTQo9dPOFPNbe3DzpbTS93XiivXqpEr0DAmC9BOlKPEHiFD2BUa485UX7PEfFP72nJ6a9W6MvvSAUX72W2508UIYkPR9QuDzToQM9sYgtvf3spL1ezyu9LI07vTRbtzzQzSQ9SEiAPE6fyjw5ib+8MjCOvYov97ygdJc6FHy2PJLyxzxfaDs8cKeYPJcyeLy41Ia9WunZvDg12jyEXKM88OPOurWHtDuOYW084iSDvO5jhr0vBta8R7RFPSFLbjylium7qRcGPYD4XT3httu8FKC0vTYMGL3fOSU9vebmPUdvDD0AAAAAAAAAgAAAAAAAAACAAAAAAAAAAAAAAAAAAAAAALqZCr7VpNS9TKmEPeYjtj1mvvC9hiOuPeBOAj4UKg6+jlsKvuvByb1Utz89NLWrPaX+371234E91OziPW1dB77GdPS9+pynvW1T6zxU3jw9zftwvX4TOT1M/Lk8FGoBvs4suL3k1HW9OKcMPPezljwWniG9KughPfAO0Trj4eW9ABrEu+KQNb3Uy2O77lkKPDKxY7xW08Y8aKxkvJhN/byK30s8fc4IvT3SSbx0tS87RoRUPCQtizwYOZ+8gNZ4vBiUUT3oldS7UIZevDi58rnsi/889+hnPKOUsLzOcGs9xlOnPZDYkjwbK3i8hFJcu9KSID12vBo8/jS/vHNhoj0XF749LsQNPaNBjrzya9+7m2U1PQpRvTtxocq8sJ+sPX+HwD0HRzI91VaXvOBvG7yEajg9FPjIO42pyLzAQ7A9M4S5PZa9TT0Lm5680QsVvOKsNT1Iyfw7HsfIvArnsD1F0L090B+IPZc6vrzh9DS8xo8/PQz6tjt2jtm87CS4PUGZyz19zag9QVnivONiWbyfXko9DOKVup6JDr268sY9G8PQPQXcvj06+QC9MxqWvAgVUD2aZEe7pGkwvSX/zD3RBto9sCvcPb5wD71+2AG9LE9gPQc1y7scklu9/4HmPQDi+z3bdQQ+V15EvQQ28b2yvP89er8XvqBuyr0QtyI+DCgEPg/0Cz5sXU295SYMvieDBj5QuCO+KIvRvZY2Kj6vVwk+H1EWPpcmbr1AZxG+Iq8MPixnKb4wdNi9IGsxPkFoBj4KExY+DIljvU7UEb42sgo+ubosviyG3L3aGzA+6ZECPsVsEz78rji9VhQQvvN9/z1Nnim+jv/dvWtWKD4jcv891aoPPstDOr2/sBC+MkPuPUHpNb5kMfu9CmQePkPA+j2Keww+hAtovaXtI75IKeU9gdt0vqK5J76HdBc+qGT3PS6LCj74MGO9dJMovtR03j0I6H6+dmgzvq99Ej5mqaU3xq4auPEriaosZgS06JOLMsaoazcjEOo18tOPNhIfPT1G3589BXGVvEt42LvFnxM9wVY8veBMS7wCyTE8cKPwvEa7JL3eHEE7JiujOyRUhryCV6k75N/gOwsFGbxEjKW9L001vmjTtD11t8M8TOaOvuyuNz61xmM+lFp7vXB5mbtEFB+8ErPYO5OwP7k2VQ+7yEoKuqeDDjuRnbq7gF27OOBxULZWG4Q9TDSjPR4j6DftC0c9ejGBPW5GdzixeEk8M4FtPMBg+ry2QQS9RpuYOzV5IbxXyi+8feJePGmYDryarSm9ZsTAPOJxDz08sKm7yFUPPMHWnDx9bdu7eg/Cu6xcBzyKSvK87IIovNylQrn+5Gi8PM6avHiGibw/kqK7/9MUvFdo0DzNSIe6BB94OtlAADt+2XI7hOcdvGZl6rlWnbK5QGCOPSLq2ju77Qa7kgDSPR+rYz10ev45oQssvIA5PLwHPQQ92zAPPa6cMLy/vp88+64APM7NXrwAAAAAAAAAAAAAAIAAAACAAAAAgAAAAIAAAAAAAAAAgId/mDzoqlo8YA1uvBDUpLuVO2w86sW1u8I0kburjns8owODvtQp7r2KRaw+joSTPZFFab7k5m8+FX9LPlTshr7/dPe9SPCMvR7MJD3o7789uWG7vUQe7D1kq589SF2JvQ40Mb4Tmma98Cw8PR+RBT5CsrK9ITHRPKo9pz25gPm9ylAmvtzCPL3/Hjg9ozoCPom5sr2o+M08/heiPaqq9r2qtLu9mUH7vIfoEj3KIp09i5Q0vfL1Qjy74lY9FJ68vY5Nnr3mncK8Rt4cPT2XlT3odRm9nAgcPKy5SD0UQK69gjiNvY3nvrw3TiQ944yYPc2NCL0KXCw8ueVGPSV5qb0385G90w/CvPDROD0l+6M92egMvSkcZzwrYVQ98CqovdKpiL0djKy8OY45PSYfnT2CHuy8gzE9POv9PD3mMVy9yBZWvQK0frzS4xw9G8eJPS8NxLzGTbw7/m6dPPb42rxnmDW9KEsXvMQX5zx6+2I92QesvDi1dDqGFKk7TucBvIbGszzAtS87XNSGPES8tTxo3Bs71gCXu0JRtbvupRE8b44KPXXj3DvCOKU7gAx3O7QGETy1KxC8NlZIvNqlmzwYNBw9eXLnO2xHd7t/PBq8F1lLPIvOL7ziaX+8MKvGPGxfKz2nzhE8lr0wvPqs4bzhWII8r5A+vENBk7ycYOE8W2QxPazTPzzCqWe82coXvfdhmjzywkO8YlydvANn9zyTXDc9xi1PPPKzkbzBeDO9JLmuPAFPRbw4B6W86oADPVeyOD0oM2U8vyyevNCYSr0Qfrs82LAsvBs+qbyAuQk9TwE4PXCrajwI1LC8QnhdvR7rvTykhxm8tjm/vHkPDz1HgzI9lWVuPHKixrw/1m69PZK+PIDG8Lu0kti8kf0XPYWLNT35N388AbHevKdxeL3Gjcc8QFGXu8i76bw6Cys9ZD07PZIYiDw2/vO8QMeGvdHRzjzJdYi7D/XsvMi+Oj0o+0Q9Lr+VPPWcH70VR4696FrnPDCRVLv7lPS8Z2hHPfEIPz2sBI08Bj4yvYMljL2+1uQ8ajcKO86u7bxiVkU94nw5PTzwijwxgTm9S3d0vb264Tz/L787ZxbrvKeHQD1NOBs9CCxhPJzfMr2KzlC9LIvPPFaKMjzfB+O8S10vPdY1Bz1wnYA8PeAbve25Ur19yMM8TJSVPEWq8byyuDQ9AAAAAAAAAIAAAACAAAAAgAAAAIAAAAAAAAAAgAAAAACsCjc6LMMXPGQuT7xtAQK9Rs7Lu67wC72xLJ+73/sTva5cPzsPPjg8xqtBvPcm7bw0a4K66fcOvVxWpruzude8rKyqO6gjYTyBND68NxTqvGhcojt3AxW9/Ou3u5zQbLycCwk8F9yPPCf3K7wbBOy8hEwbPEK0HL18ofS7ujFDPJI4yDso5kU8zQGnu3tebrwEBdo7lG8MvRIclbsJiPQ74XfvOxvvNDz5miS7bhmsuybmyDuSJvK8UBR2u1g81TuDWxM8L3o6PEjbyTngsYY51+zPO44xxrx+zCq7N2jvO9mmJTyNej88aO2HOy5Y1TtqWM07V4mYvBJIn7qDDA88zntAPMbKUDxnbNc7FwMqPC604TuObVm8sAyqueoWQDxSAFI8RblfPK7n/juqeVg85LwBPOdAH7zKGw46v8hrPAKxVTy+GWo8/AIaPOdnijyfHQM8afOpu7BSBzv5LoQ8iIgTPDTOTzwfEhI8tS+hPAU0xDtatF0776vuOpaQhjw99Ys7H6UnPIcnxTs7D688qN/BOgd09zsKBgY6PZaCPDhNs7oq7+s7FFYSO3T2xzx8E6a79X1OPCxm4rk7x2E8+20MvCI4AjvgAvO6qVvhPI33PryLV6E8xCKHumGVMzwE8L+8d6UEvbI88zugsyI9w+VOvCXi6T0aYRs8b2HIOzDh/bz4GkO9kGaIPKyKQT0v8jK8XSUCPiSPdzyEylk7pwsWve4Rkb1o6ck8mSBUPaQXEbxT0ws+gAqjPKS+YTpYrSW93tzPvePzBT0W4mg9xCDxu6UCHT5eX8s8I/kLu+cFH70AhOG9QR4cPYV6dz3c8ta7mLgfPlGmzzwmggM84Bwcvf5z7b22djU9dv2QPYBGjLvxUyU+cP/cPNFDWjzUgCK9Am/7vdk9aT0R7b49TQKXuyiRMz7qsQg9mnhiPHMllbzpH929ZDhqPcSfwj2fGOM8xhozPkYXCz1Yr3I+2NYjuy2+0L2lppU90FzRPVajHj3oKjU+vwUzPfpGej6wQya8JuJgvONmcbsRIhU9sNv6u6A5Vj06MF09ZtzovF0MGr0Sr/W8XGY7PTIwHj7w3zW8/daRPR//fT0X3a+8rxHgvNUpy7yiogM9fF8LPgdU17sBJY09NpFvPXKklLwAMGO8SSCWvKXoxDwFU/c92Ogeu+4Sij02el493PJSvGDHm7knRAy8sTwfPKyVjz34aD478OdjPay0LT3s9gK8XrNDO66QrbvV+9I79+dlPRL1pzsFfVo9OgUfPWBm8rtu/q470dgnuwJRXjuXgTA9gZvfOxrTUj0dWRE9gljkuyj42zy1m2U7GHutuvQA2Dy4Pio8Q84xPSyk/TyuljO74EgiPS+lRTwgYCe8uMSevLKMijxAAUQ8PMAivGbQVDx0dhw9cASWPBoBarz67Qe96V2QPAyHATwcXH+8oQyPPM6jFj2Cock8E0iEvL/ROb3Zw4w8hn2QOzKonrxQA7A80MMBPalZAj2QefC8TcV6vbQ3QTy4I927nUAavU52vTwe7uw8uqUXPUuU9bzeEZS9I14MPONrZbzc9iS9XUrLPFg96TyjQCM9HzQpvcwXAr43LPc7ucJKvUXKV70wetE8CrjcPNesKT1ygXK9mHJUvsSryDsoh/69giKlvTquzjzZmdA8PcglPfjCkr2INIm+rA5QO/rNJr6LReC9BubCPHV32Dyp0yU9W0mbvRWem7437hA7o5o4vg3A+b0hRMA8kV7QPAHXJD3yXJ69luidvqBXpzpGf0G+jeoBvtT2uzz/k8U8CucZPadQoL1iyJ2+oGo7uk8HVb4Jmgq+o4CuPPLNszyUTgM9ZMWdvT0cnL6Dcqu7SZZivofjDr4236U8cfexPMYa+Twd1p69LrG1vk3Gr7sgEnW+ba8dvsWorDyt7ZM8z8fTPH0un70WJcu++DHKu/h3fr7mdSa+wW+uPJDjMTx10lA8GNWWvWL3y77KTYW8Lep6vu3CJb737Zw8FLuyO6SvJDynJ5u9Y6vGvkuCrrwMgnu+rLwpvpZcYTzAcI08kPNbPKIU3b3xUM6+gM5svNCZk77LnW2+lDF+PaqGrLxEDyq9LckCPHgK5jx2f7a8NItqPWL8JT16tyu9dkHeO0dagzsZuei787Onuvxy1jtK5hq8El8KvGbFVTxDQY87eJTjOsFczbvzvow6kk61O0WE6Lsy5r+7AwXxOxv7PDvIYs853Ylru4BVFjtXCqs7YnmKu7JaJ7to0BE7xiQDO+zyBjs6BkK7FIFCOpASsDvq+jC7DMoTuto5OruEQPQ53+a7OvA5a7l5HsY61PabO2iaozpvc3A7dzcPvIN8/brGqUe6n4Z5O6JvPTvaKmk7xQ/KOzXSAzwoTYK8N7ipu0lAZrrpm987g0uEO49jMTvamiA8W/lJPDH2wbwmGRu8zQ4pu8ISMzy+w447fJ+ZOpzMSzyci4k8mYkMvY0IWrwu7du7HGGWPBWTbDsAOMW21hd2PKEyozxcxDi9jSGEvDxCBLx5i708p3L8OtPmdLrzmqA8+h7APJlOVL1luou8323tu9Rf1DyXcp+635rAuibSyjxAH9I8yPJpvc5Jr7wUiQ28+o/pPPah1rpbhYO7iKj8PAkF+jzAJIq9AZ/fvFZwKrwHUQQ9puMRu/i8GbwBshw9M/QVPT4fl72exgm9Q0RfvPdnIj2mP127Ij9VvNBvNz2o+S498zKjvSZmOL2kH6W89jA+PRQXvjogYgm93K9PPbfzSD3LKrG9xIpPvbU007zZhFM9NimmOtwMQb228FI9EB9UPT0Cur1jZGi9Xh0BvUDjZD2gkO06SUtyvU59Tj0mAls9+snBvY+ua71SIBK9l3B2PWRz1Tt+6oW97aNHPTxKZT12PMS9rH53vdduNL0imqA9NgGePKpbnr1/3lU9oiuSPRHPyr3Gp3m9LNw2vXL6hT1pFqc8IqqfvTJ2TT08q489rMq/vdhmgr3NbEa9/ul5PebRyDzV8aa9+49XPbzolD29HsS9Wf2Wva1Fbr382o09t+X8PPriur12raw9iFusPZBc172Tcfu9o5ahvXGqmj2jfQY9vvVJvlsGoT4GiEA+jR0SvkxtCb5LF7e9By2lPS5qED3no2O+fJcDP162Sj4CCCi+AAAAgAAAAAAAAACAAAAAgAAAAIAAAAAAAAAAgAAAAIDS49m73JyUPJ+3MLxVgw+9mN6GvGgVlLyY6bY7uRacPBhEvzraLg49VLeWvJMyIL0YOGa7CrWdvIHZI7zO7LY8FHKaPAyURj1/H7y8dNM5vYSOTrpEeMK8auV0vMAWxTziydk8BXdlPQPI2rz+pka9A5h0O/k83rxj5qa8AmXcPMBI6jxt7mY96D/SvEfpPb1mzfY7a+TTvOYrrbwKheA8VtsEPcCaej3zzci8uHBQvQ6SazyiWtK8tD7IvMQv+TxgGw49Fn6FPe37ubyZBFe9oTyOPHdezbyjDt+8G2YCPTGZCz34w4M9LYalvLIEVr0tdpQ8xovWvFlB37wevhI9oSHyPHsGVj3yJxG8OpVRvfWaZTzxIsq8mmCuvOTnDD2i+cs83lRHPXy6SrutVFO9IUtVPNh0xbxoiKO8IC8FPaczxTzv6T89/TEgu6fpVL3ZBEc81C/GvIuno7zYR/I8TR3NPHkZOD0atk27g+JRvebvSzzbO8O8cu2tvJ3wzDyxpMw860svPbpHmrvkUU697YtIPKPXw7xv1LO8Jwq9PLohnTyCte48Mh63u7c0Mb16lCs84xTIvEaMwrx8JDI8rC0zPKAVLbqyNZ67daqIvGPfrDtJeK68TSp3vK6OGrx8bym7En40vVPXJbsgJz26oFMlOc1hdrzwN0g6ybLOvIpT6rtxL169yKcEuovMgTwvds+6xprWu1UoHDzVovK802Ioveomir2JVKQ7yRIrPUL0VLzE5xk7dWHLPGh4O72nyl69OjiwvSNHQjwNda49Ik6kvNg1Njw0Iho9aLZfvVZ8e71TTMS9RKCoPEzy3D2piee8lHoXPUbWPT1WE3C97sGFvVCY270opxE9PsQLPm2wA70iAM09CXdxPVwVcr13E469J4XsvVY5Pz2hiS0+BpwNvURzAj52T4s9VZdxvcLjj70K2e+9lg9NPXkrMj5pwgu97wQGPm7SjT03B1q9pOuZvSL5/L2ibIc9eyY5Pio7EL0efAo+sWSdPbkMQb3jBum9vR0Cvl2RlD04zk0+ru81vXJ1HT5aW8894RRpvQAAAAAAAAAAAAAAgAAAAIAAAAAAAAAAAAAAAIAAAAAA6MmLvHFOs7vX80k8CBGZPOigL70zzvs7oH5AvPGlXDu7ZYO89NEhu1akJTwUIss7RlDwvCjTzDusWlO8ya+9OzBRHbzAQxs8jAsbPFjktbqYAKy8tH1POzsQhbykFUY83jcePFb6ejxIaf07lUc6vNMKFrxQsHq7rlqivA65kTw2K4U8Vn2GPIB/qLhzUBu9MGuPOqGBLryLwbe8SIq+PERLizw9OYU8ccNnu8AyWr1ILG87hv5mvGXsxryqT8w8bJK2PJaJoTzzUAW8RwlxvVjRCjwIO5W8debbvLOx4zzC5sQ8OUenPA8LD7wnt3i9g0IlPA0Anrw1wdm8QJTpPDr6yDzBCpI8Jx4avB3oeL13r0M8Ln2VvKYbxrzDmto89f++PNNrajxs2Q28pyBpvQUBSTxugoC8HmKwvMudsjyMnIs8w3UKvBoRnbsCsye9IsgdPJr/FbwMhHS8YpgIvDqWBDzDOj+8oNgFux6elLy0rAk88G1luy7bALyMD6e8/E8yu5LIerwUMZ+5iJINu+W40jv0yYo66NFPOxYiybxBBvG7bO9uvFhCYzpz84Q8/v2sOzDLgTtUfX48UPnRvNkY+bs+TyW8vtOeOdWolTynDNc7EDGNO6mrdzycJbK8Y9X+u7u62bt4rzC4EaexPCisvDsOgaw7YI5xPJnworzEmQu84Tahu8TlajgsWt08khp+O9IPvjs9FYQ8PgKavPlBMbxiacG7vlf0Onk9Ez1kDIc6CDEIPKtNqDy/eZy8qh1dvHHCCLwwiEw77Q81PZ5dwrq4TzY8MtLNPHWlm7zCg4a83EkyvOeZSTvsNkU9dhJLu9kLYjyvPeQ8fF6FvLDFZ7xi3ZG7a9ELOw+bSD3O9Na6/cZaPDoOyDxAeYg5PPlPvPTqzDpS6u460OlEPWwh7LnwODg8BiChPJf+MTxu/3m8LFFxu0JRNTtE1z49AI40uy4yPDzkUYA8LgBBPG6rybxSPzi8Km7fO0Moaz386v28wF6RPIt2kTxILd47hdbMvOh0D7vv0tU7yPhLPSTaAr25jJY8f6mdPHVWeDwAAACAAAAAAAAAAIAAAAAAAAAAAAAAAAAAAACAAAAAgCsY5j4fa7g+lvmsvT7Ilr4P698+coOcvsI+lb1FX+E+zLy4PXToHj4wK6G9oSORvlALsD29cpq+AWGHvXxU1D3qebE9SVcePpVzjr2hxXi+biCuPdiakr6jX4m9zvrDPQJmNj0aXVE9IMyyvMx4q72MKMA8+oadvWolVL3BsqI9AmgTPRDoOD2Kv1q8z7Sbvf9Xkzy0WkK9kU8Wvf6Liz0wMVG7uNyuu1SK6ztsEXS80IJju6Ah2jzA2c074B1mu/wMP7xvPU28EqQyPKSTD7y/jw+88w31PMp7BDyXwxC8yHONvKcAqrw4KII8jEnWumTQWLx1jgs97j48PAZ8fbzhUJO8mk67vL5KLDwNvAk9GaZuvMJdAz06KkA8tTuwvMAqoryANs68NUKXO2KEhT2twIe8dg/0PDgbQjy3Tu28AAAAgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAIBp7qY9dvddPvy93710xg2+2JyTPTKu/73mcxu9j6IYPhAjvT1fj2k+QuPpvQY/DL4eF549or79vb4BWL2qfBw+uQHBPRqaZj43s+S9kLHsvbTgnD3LX9u9THdSvY0SHD6s2bQ9q9xcPrbzs70eDsa95G6XPZx5ob2EtCe90qQZPqibgz229ek9x7mEvdAnp738lEs9rEsJvXsp27xIFuQ9cnFbPWKCzj1lym69D6ecvXzsNT17I/G8uHjOvBQQxD0Jejw94VzAPdjpXb2ne4q9uDccPTiK4bxfVcu8xjitPbTQFj2euqo9hAATvVLndr0yx4c8S1DAvMowq7w5j1U9Sr0SPVOvpT1q9QC9djRcvRpbbTwVLba85dmqvMzgQD3l5BA9INCgPQ+h0ryLqz69IoZsPDb5tby3bqe8xgYwPUAXCj2ioJA9Ae9YvO1jDb1MsEY8AuWXvCaairwWc/08eFIBPSJYcT14i4M6rHiGPB+G9zv8I0K8VAX+u+8upTzmUtY8UMoeO2OFYDxWNvk8yDcbugAAszh84547qFJOO8Z0tzzCRMS7sMC4PPt1Ej0KwKq7wA/sO+9C+DtAcri7YLqCOvMvbb2sK/48cPc7PS4+xLznEaI8eohAPGeNAb0d70K80xrEvbmHGD1aLW097tj+vKTC4zytvW483D5JveAi1rwtW+S9/4o1PSGWeT0OpxS9aVzyPOqNijzei2O9gtkQvXOS6727h0g9UeJ8PQIzHb2Wefo8Q56XPChyer0gfRS9+qbvvfpuPD3NZ3U9uKUNvUMD5TzSFZg8b4WFvQjeGb3PY/G9u2M4PVSQcj32d+q8Zx7cPGh2lTyy0Y29Uf8pvZ5u/72mTkk9AeF7PeDU/bz62AQ9SvesPDS5rr2VFl29owcSvqCxYT1l4Ik9SBwVvWBsaj0AgNY8WvfmvTuWFL5vUT++v7qSPZGvmz2qEEi9jsuXPWGKED1sWCS+zLRwvkoGZL6OP7w955TGPSKfmb1Y7wI+dXatPUevTb57ifS9kGCMvaapGz1JucA9bs+5vaaohj32AJw9VF2Jva9zST0z1Ps8LXhMvC01pb0qTBw9iCTTvHdsSr2RwUM8ywdPPXw6FT0YMQW9x8+yvSJFSD2SKf28v0dpvQFuMjzfxhI9KycOPb5JDr0rvLC9SyRCPY0X+Lw1GWS9eVwSPH4a1jx51v08qvwNvftoqb1c7iQ9z07avNEZT725yAc8lFqSPGQGwjzMfAS9m02hvSEKET1GjY28xNnAvCbztztm5j08yAqJPBSZY7wxn569/HbvPL7PMrwujDa8ClptOwokCDzPuT089H0svKxlnr3u0sg8jrwevAY9AbzWTCk7UxcRPKcVRzwLYRi8G6mSvZJJxzzQRiO8LVHyu5o5mztqOSY8pjBTPFB42rtDR2W9jzfFPGOfJ7wV9dm7PynHOwxpKTyixUw8vsiHu+6EOr0E5bI8blMgvO3ErLt8fbM7aycnPLa2Lzwq+Bc7POUTvXFzqzwURQa88FkZuzTRnjv24Tg8lkEyPOYwejt28QK9stq0PAD2Iby0lvu5QamnOywycDxySWM8IMIXO/vV7byCns48U0lNvOB9lrjKFRY8rdK1PHT1fzwwL3u5mmTRvJPO3jxmmGG8Z8axubRoTzxQ++o8o7GmPMvzF7zX7dS8FAIBPSUUgbzSn3u6PKiDPCv06jweP5Y8Di0LvOmAqbxV/gE9rN5jvAARCjr7P4k8NRXTPGsDKTyAqGs5YMKMOoyrqjwhH8+7fLCDO4q3WDySzbk86EypOzplNjvs9d87sYuKPEBupbswM7c7aQg2PEs3PDyu7eG73IFsPNbjoj04e/w6VrnwO47LgDxUGAg8LZ9kvPjk5ryFM6o8RfMAPpYI27wG7Fw8qvXOPBadNTtzIwW987gavevPuzxEMwY+9KBavaB5jjzdt+s8SPdKOu/Og70hLXy9w8XqPHAwDD4VotO9xNeuPGZ2Cz18Q5W8vE/svXA7or0ItBY95UkoPpahCr7elYs98IgvPb8njL04SSa+hy7GvV69VD0ANmw+FThcvhW8+j1dxH89FAq2vS+5Nr4fMxK+LCKRPQnWgT45H2++mtELPsvKqj3H3r699KP5vQRHjb3CGvI8/X3APfu0ur0zQkA+OU6QPRM9ib37Tza9eXavvDTROb1PiRY9uBMYvXpKDj1wVUI8jaSBvG4k47wtmVe8yE1WvSLPsDwWLpy8hOzgPOj+Jzv0wq27hcVmvDSCNjtsk3i9cDRhu0iCkDxE0JM8PIFduuol+zujZ9K7cKsLPFJ6M73CpW+8gSzjPCzLhjw/B9C67siAPOzRSbuiPSM8nA4Mvc5DpbydLAA915+BPBokerqlJ4Y8XDW/OhVWNzx8bem8Z73QvCoSGz1WY1A8rlTputA1qDzcLRY7c/kuPAXZoLwI5eW83AQfPfFnRzxik6+6kQKgPGrmqDuil1M8Kd+FvOzACr0WXCc9pS0ePCNFP7tbBKI84jd6PKfqmjykLoy813dQvXBTRz0CnLG7H703vNLksTx0CIo8uQOlPGrahbwYnGq9utdUPZD4BLwFkFW8JCWsPOyXkjxO8Z08csFnvGMaZL2ZkVU96wgOvKnWVbwHyZc8mFCjPExhizzPNPy7vxNMvZ3TUz31BQm8LXVKvCg9ijyj76I8/CY/PIIgDjzv6DO955dLPdCk2LurkSC8taJtPLUdpDxgyf87ANdRPKVOJb2YIkU93dPvu+BRIrw4/F48DiCcPHCtTzsQsWY8AcgZvcVZOz2MOji8uD4SvE5vQzxgzIs8yJrrudBnhDzP0iW9mlkqPWC9gLyeJuy7gYIGPECZajwzQoe7KxONPLIDN73K4Q09VQOivPNpybsIp227fFU5PHrI8bumjaA8gdTavJxY+zxZM5a8KtlTu6jOGrzw8Qu7UIl1vLq8+Tz3O5U9rvdNvQCC4Tk8WB48GoqtvHQsK7x5qJ68FUkMPbsy0D0On8i9SYAIPEKOkjz0zOe8lOadvJ8ytbzWpww9yuDePdicAL7L0Ow7gBKuPJC9DL2ytAi9df3UvILNEj2ipO49vTsOvny0yDqJUMM8J0QtvT7aP71qoeu8eg0OPd9F8D2NTBu+wfWou97xtjzUhk69MGBLvS6MAr0RKiE9iubvPb+THr6innO7bcm1PEXoWb37MhC9q70HvXlJTz3GVfk9oZcevqCBNDzW6t088IVbvQ==
    biases: JD7ZvFVKUzwU0ko+/S4lPiTzAT5MZso9CAg1vfdwBrvt4wE+++YHPoXLO73RVpu9RtpQPnWKs7zJhbg7vo3DPQ==
  - units: 4
    activation: relu
    weights: vyoYPwchKr/7OyO/kUfTPg1WCD//HSO/4sE2vx4xAz+lUAa/XR1DP8SrBz+oiR+/bhT9vhH2Fz+dBhc/QM4uv9spBr8iAmg/1hQQPwIbFL98DQe/MhsJPxEzJj+h1QS//hRNPz/X4r7ckAW/VZ04Py/LOj8xsPu+XKcqv+vmvz7GJ2G+YBmfPngqUD9vqx8/IF7Uvr863j6wZ94+gIwdPzYISD+AllG+6ZRgvotNEL/YE74+KcBrvvbSUr4NdPS+frrKvkL4LT/iqLo+KEIMP4FIUj+MT6m+v4+1viiNAL8t8zU/GEqdvu3Fp762Pxy/JLypvvh+7D4QAhc/cBL9Pg==
    biases: UZE8PvOuXT4lXoY++rVqPrfeqj2LrG4++wzgPcVihD4=
  - units: 1
    activation: linear
    weights: NDotP/42br+Ybnm/KAtAPxoeQD+jMGq/BnmBv9UpUr8=
    biases: UjBKv/nkvL4=

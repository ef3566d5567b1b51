# Use each feature once while the image is built, so that its machine code and bytecode are in it.
set -eu
home=/opt/scorewright
cp container/environment.sh $home
. $home/environment.sh
export PATH="$home/bin:$PATH"

visit=$PWD/container/visit.py
cd service/scorewright_service/demo
data="credit_data.csv --target status"
scorewright train $data --from consumer-loan.yaml -o written.yaml
scorewright train $data -o learned.yaml
scorewright tune written.yaml $data -o tuned.yaml
for model in written.yaml learned.yaml; do
    scorewright score $model credit_data.csv -o scored.csv || [ $? = 1 ]  # 1 reports findings
    scorewright check $model credit_data.csv || [ $? = 1 ]
    scorewright report $model $data -o report.html || [ $? = 1 ]
done
for table in scored.xlsx scored.parquet; do
    scorewright score written.yaml credit_data.csv -o $table || [ $? = 1 ]
    scorewright verify written.yaml $table --rows 20 || [ $? = 1 ]
done
python $visit

# Check bytecode by its source's hash: a builder may round the times of files, making it stale.
find "$PYTHONPYCACHEPREFIX" -name '*.pyc' -printf '/%P\n' | sed 's/[^.]*\.pyc$/py/' \
    | python -m compileall -q -f -i - --invalidation-mode checked-hash

# Any user may load the machine code, which is trusted only while root alone can change it.
chmod -R a+rX,go-w $home/kernels
chmod go-w $home

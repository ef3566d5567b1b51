# Use each feature once while the image is built, so that its compiled code is in the image.
set -eu
home=/opt/scorewright
cache=$home/cache
cp container/environment.sh $home
. $home/environment.sh
export PATH="$home/bin:$PATH"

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

date +%s > $cache/build
chmod -R a+rX $cache

# Keys for k9s. Copy this file to ~/.config/k9s/plugins/kubectl-scaling.yaml.
# The selected object reaches the shell as arguments, so its name is never read as code.
plugins:
  scaling-describe:
    shortCut: Shift-E
    description: Scaling describe
    scopes: [scalingschedules, horizontalpodautoscalers]
    command: sh
    args: [-c, 'kubectl scaling "$@" 2>&1 | less', sh,
           describe, $RESOURCE_NAME/$NAME, --namespace=$NAMESPACE, --context=$CONTEXT]
  scaling-describe-cluster-wide:
    shortCut: Shift-E
    description: Scaling describe
    scopes: [clusterscalingschedules]
    command: sh
    args: [-c, 'kubectl scaling "$@" 2>&1 | less', sh,
           describe, $RESOURCE_NAME/$NAME, --all-namespaces, --context=$CONTEXT]
  scaling-timeline:
    shortCut: Shift-T
    description: Scaling timeline
    scopes: [scalingschedules, clusterscalingschedules]
    command: sh
    args: [-c, 'kubectl scaling "$@" 2>&1 | less', sh,
           timeline, $RESOURCE_NAME/$NAME, --namespace=$NAMESPACE, --context=$CONTEXT]

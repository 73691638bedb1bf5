<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- This translation is model-made. -->
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>reviewer/analysis/advisor.py</name>
    <message>
      <source>the best F{value:g}</source>
      <translation>最佳 F{value:g}</translation>
    </message>
    <message>
      <source>a recall of at least {value:.1%}</source>
      <translation>不低于 {value:.1%} 的召回率</translation>
    </message>
    <message>
      <source>a precision of at least {value:.1%}</source>
      <translation>不低于 {value:.1%} 的精确率</translation>
    </message>
    <message>
      <source>at most {value:g} FP per image</source>
      <translation>每图至多 {value:g} 个 FP</translation>
    </message>
    <message>
      <source>These predictions have no scores, so there is no threshold to choose.</source>
      <translation>这些预测没有分数，因此无阈值可选。</translation>
    </message>
    <message>
      <source>A goal is one of: {names}.</source>
      <translation>目标必须是以下之一：{names}。</translation>
    </message>
    <message>
      <source>Beta must be above 0 and at most 1000, not {value}.</source>
      <translation>β 必须大于 0 且不超过 1000，不能是 {value}。</translation>
    </message>
    <message>
      <source>The target must be above 0 and at most 1, not {value}.</source>
      <translation>目标值必须大于 0 且不超过 1，不能是 {value}。</translation>
    </message>
    <message>
      <source>The FPs per image must be 0 or more, not {value}.</source>
      <translation>每图 FP 数不能小于 0，当前为 {value}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/charts.py</name>
    <message>
      <source>Image ROC</source>
      <translation>图像级 ROC</translation>
    </message>
    <message>
      <source>FROC</source>
      <translation>FROC</translation>
    </message>
    <message>
      <source>Box ROC</source>
      <translation>框级 ROC</translation>
    </message>
    <message>
      <source>The nearer the top left corner, the better. Times depend on what else the machine was doing.</source>
      <translation>越靠近左上角越好。耗时会受本机其他任务的影响。</translation>
    </message>
    <message>
      <source>The nearer the top right corner, the better. A class's AP is the area under its curve.</source>
      <translation>越靠近右上角越好。某类别的 AP 即其曲线下面积。</translation>
    </message>
    <message>
      <source>The peak is the threshold that best balances misses against false alarms.</source>
      <translation>峰值处的阈值最能平衡漏检与误检。</translation>
    </message>
    <message>
      <source>Precision and recall</source>
      <translation>精确率与召回率</translation>
    </message>
    <message>
      <source>How well the model tells images that hold a class from those that do not.</source>
      <translation>模型区分含某类别与不含该类别的图像的能力。</translation>
    </message>
    <message>
      <source>Confidence</source>
      <translation>置信度</translation>
    </message>
    <message>
      <source>F1</source>
      <translation>F1</translation>
    </message>
    <message>
      <source>F1 by confidence</source>
      <translation>F1 随置信度的变化</translation>
    </message>
    <message>
      <source>Recall</source>
      <translation>召回率</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>精确率</translation>
    </message>
    <message>
      <source>Recall against false positives per image. An image ROC needs images without the class.</source>
      <translation>召回率随每图误检数的变化。图像级 ROC 需要不含该类别的图像。</translation>
    </message>
    <message>
      <source>How well scores separate TPs from FPs.</source>
      <translation>分数区分 TP 和 FP 的能力。</translation>
    </message>
    <message>
      <source>Image FPR</source>
      <translation>图像级 FPR</translation>
    </message>
    <message>
      <source>Image sensitivity</source>
      <translation>图像级灵敏度</translation>
    </message>
    <message>
      <source>FPs per image</source>
      <translation>每图 FP 数</translation>
    </message>
    <message>
      <source>Share of FPs kept</source>
      <translation>保留的 FP 占比</translation>
    </message>
    <message>
      <source>Share of TPs kept</source>
      <translation>保留的 TP 占比</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/comparison/__init__.py</name>
    <message>
      <source>{b} is better than {a}: {delta:+.1f} {figure} (95% interval {low:+.1f} to {high:+.1f}).</source>
      <translation>{b} 优于 {a}：{figure} {delta:+.1f}（95% 区间 {low:+.1f} 至 {high:+.1f}）。</translation>
    </message>
    <message>
      <source>{b} is worse than {a}: {delta:+.1f} {figure} (95% interval {low:+.1f} to {high:+.1f}).</source>
      <translation>{b} 不如 {a}：{figure} {delta:+.1f}（95% 区间 {low:+.1f} 至 {high:+.1f}）。</translation>
    </message>
    <message>
      <source>No clear difference between {b} and {a}: {delta:+.1f} {figure} (95% interval {low:+.1f} to {high:+.1f}).</source>
      <translation>{b} 与 {a} 无明显差异：{figure} {delta:+.1f}（95% 区间 {low:+.1f} 至 {high:+.1f}）。</translation>
    </message>
    <message>
      <source>{low:+.1f} to {high:+.1f}</source>
      <translation>{low:+.1f} 至 {high:+.1f}</translation>
    </message>
    <message>
      <source>The runs share no labelled images, so they cannot be compared.</source>
      <translation>两组预测结果没有共同的已标注图像，无法对比。</translation>
    </message>
    <message>
      <source>{b} differs from {a} by {delta:+.1f} {figure}, on too few images to judge.</source>
      <translation>{b} 与 {a} 的 {figure} 相差 {delta:+.1f}，但图像太少，无法下结论。</translation>
    </message>
    <message>
      <source>The number of resamples must be from 100 to {most}.</source>
      <translation>重采样次数必须在 100 到 {most} 之间。</translation>
    </message>
    <message>
      <source>The seed cannot be negative.</source>
      <translation>随机种子不能为负数。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/comparison/changes.py</name>
    <message>
      <source>Newly found</source>
      <translation>新增检出</translation>
    </message>
    <message>
      <source>FPs gone</source>
      <translation>消除的 FP</translation>
    </message>
    <message>
      <source>Newly missed</source>
      <translation>新增漏检</translation>
    </message>
    <message>
      <source>New FPs</source>
      <translation>新增 FP</translation>
    </message>
    <message>
      <source>Two runs can only be compared on the same labels.</source>
      <translation>两组预测结果只能在相同的标注上对比。</translation>
    </message>
    <message>
      <source>Two runs can only be compared under the same protocol and thresholds.</source>
      <translation>两组预测结果只能在相同的协议和阈值下对比。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/comparison/marked.py</name>
    <message>
      <source>Fixed</source>
      <translation>已修复</translation>
    </message>
    <message>
      <source>Still wrong</source>
      <translation>仍然错误</translation>
    </message>
    <message>
      <source>Label gone</source>
      <translation>标注已不在</translation>
    </message>
    <message>
      <source>Not covered</source>
      <translation>未覆盖</translation>
    </message>
    <message>
      <source>{run} fixes {fixed} of {marked} errors marked “model wrong”.</source>
      <translation>在 {marked} 个标为“模型错误”的错误中，{run} 修复了 {fixed} 个。</translation>
    </message>
    <message>
      <source>On images that it does not cover: {count}.</source>
      <translation>位于它未覆盖的图像中：{count} 个。</translation>
    </message>
    <message>
      <source>On labels that are now removed or ignored: {count}.</source>
      <translation>位于已删除或被忽略的标注上：{count} 个。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/copies/__init__.py</name>
    <message>
      <source>Copies can be looked for among {limit} photos at most, and these are {n}. Choose fewer splits.</source>
      <translation>最多只能在 {limit} 张图片中查找重复，而这里有 {n} 张。请少选一些划分。</translation>
    </message>
    <message>
      <source>{name} has no photos to compare. Give their folder with --images.</source>
      <translation>{name} 没有可比较的图片。请用 --images 指定图片文件夹。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/copies/disagreement.py</name>
    <message>
      <source>only in the first: {n}</source>
      <translation>仅第一张有：{n}</translation>
    </message>
    <message>
      <source>only in the second: {n}</source>
      <translation>仅第二张有：{n}</translation>
    </message>
    <message>
      <source>another class: {n}</source>
      <translation>类别不同：{n}</translation>
    </message>
    <message>
      <source>another box: {n}</source>
      <translation>框不同：{n}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/copies/repair.py</name>
    <message>
      <source>Classes in too few separate scenes to be in every split that had them: {n} ({names}).</source>
      <translation>有 {n} 个类别（{names}）的独立场景太少，无法留在原先包含它们的每个划分中。</translation>
    </message>
    <message>
      <source>Images with no photo are in no list: {n}.</source>
      <translation>有 {n} 张图像没有图片文件，未写入任何列表。</translation>
    </message>
    <message>
      <source>Photos that change splits: {n}. Train again before scoring on the new split, since a model trained on the old one may have seen them.</source>
      <translation>有 {n} 张图片更换了划分。用旧划分训练的模型可能见过它们，请重新训练后再在新划分上评估。</translation>
    </message>
    <message>
      <source>Repairing a split needs two labelled splits, such as train and val.</source>
      <translation>修复划分需要两个带标注的划分，例如 train 和 val。</translation>
    </message>
    <message>
      <source>These photos are of too few separate scenes to fill every split. Add others.</source>
      <translation>这些图片的独立场景太少，不足以分给每个划分。请补充其他图片。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/copies/table.py</name>
    <message>
      <source>Photos outside training with a copy, or a frame of the same scene, in training: {n} of {total}.</source>
      <translation>训练集以外的 {total} 张图片中，有 {n} 张在训练集里存在副本或同一场景的帧。</translation>
    </message>
    <message>
      <source>Photos that are missing or cannot be read, and were not compared: {n} ({names}).</source>
      <translation>有 {n} 张图片缺失或无法读取，未参与比较（{names}）。</translation>
    </message>
    <message>
      <source>Photos from a fixed camera: {n}. Sharing its background does not make two of them one scene: what stands before it must match too.</source>
      <translation>有 {n} 张图片来自固定机位。仅背景相同不算同一场景，前景也必须一致。</translation>
    </message>
    <message>
      <source>Exact copy</source>
      <translation>完全相同</translation>
    </message>
    <message>
      <source>Leakage needs a training split and another, but the splits found are: {names}. Open the whole dataset's folder or YAML.</source>
      <translation>检查泄漏需要训练集和另一个划分，但只找到：{names}。请打开整个数据集的文件夹或 YAML。</translation>
    </message>
    <message>
      <source>Photos compared: {n}.</source>
      <translation>已比较 {n} 张图片。</translation>
    </message>
    <message>
      <source>Some photos were not found, and so not compared. {cause}</source>
      <translation>部分图片未找到，因此未参与比较。{cause}</translation>
    </message>
    <message>
      <source>Altered copy</source>
      <translation>改动过的副本</translation>
    </message>
    <message>
      <source>Same scene</source>
      <translation>同一场景</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/deployment.py</name>
    <message>
      <source>One threshold does better than one for each class.</source>
      <translation>统一阈值的效果优于按类别设阈值。</translation>
    </message>
    <message>
      <source>No threshold finds anything, so there is none to deploy.</source>
      <translation>任何阈值都找不到目标，因此没有可部署的阈值。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/explain.py</name>
    <message>
      <source>Found at confidence {score}, under the threshold of {conf}.</source>
      <translation>已检出，但置信度 {score} 低于阈值 {conf}。</translation>
    </message>
    <message>
      <source>Never found: the nearest prediction has {overlap} {iou}, needs {needed}.</source>
      <translation>始终未检出：最接近的预测 {overlap} 为 {iou}，需达到 {needed}。</translation>
    </message>
    <message>
      <source>{overlap} {iou} with the nearest {actual}, needs {needed}. {how}</source>
      <translation>与最近的 {actual} {overlap} 为 {iou}，需 {needed}。{how}</translation>
    </message>
    <message>
      <source>Confidence {score}, under the threshold of {conf}.</source>
      <translation>置信度 {score}，低于阈值 {conf}。</translation>
    </message>
    <message>
      <source>Never found, at any confidence.</source>
      <translation>在任何置信度下都未检出。</translation>
    </message>
    <message>
      <source>Never found.</source>
      <translation>始终未检出。</translation>
    </message>
    <message>
      <source>The label here has no labelled keypoint, so nothing can match it.</source>
      <translation>此处的标注没有已标注的关键点，因此无法被匹配。</translation>
    </message>
    <message>
      <source>Found with {overlap} {iou}, at confidence {score}.</source>
      <translation>已检出，{overlap} 为 {iou}，置信度为 {score}。</translation>
    </message>
    <message>
      <source>Found with {overlap} {iou}.</source>
      <translation>已检出，{overlap} 为 {iou}。</translation>
    </message>
    <message>
      <source>Never found: the nearest prediction ({overlap} {iou}) went to another label.</source>
      <translation>始终未检出：最接近的预测（{overlap} {iou}）已匹配给另一个标注。</translation>
    </message>
    <message>
      <source>Predicted as {predicted}, labelled {actual} ({overlap} {iou}).</source>
      <translation>预测为 {predicted}，标注为 {actual}（{overlap} {iou}）。</translation>
    </message>
    <message>
      <source>Another prediction already found this {actual} ({overlap} {iou}).</source>
      <translation>另一个预测已检出这个 {actual}（{overlap} {iou}）。</translation>
    </message>
    <message>
      <source>No {predicted} is labelled here. It partly overlaps a label of {actual} ({overlap} {iou}).</source>
      <translation>此处没有 {predicted} 的标注。它与一个 {actual} 标注部分重叠（{overlap} {iou}）。</translation>
    </message>
    <message>
      <source>LVIS ignores it, since this image is not known to have all of its class labelled.</source>
      <translation>无法确定此图像中该类别是否已全部标注，因此 LVIS 将其忽略。</translation>
    </message>
    <message>
      <source>Nothing is labelled here.</source>
      <translation>此处没有标注。</translation>
    </message>
    <message>
      <source>An ignore region. Predictions of any class inside it are not scored.</source>
      <translation>忽略区域。其中任何类别的预测都不参与评估。</translation>
    </message>
    <message>
      <source>Inside an ignore region, so it is neither right nor wrong.</source>
      <translation>位于忽略区域内，因此不算对也不算错。</translation>
    </message>
    <message>
      <source>A crowd label, which is not scored.</source>
      <translation>群体标注，不参与评估。</translation>
    </message>
    <message>
      <source>Inside a crowd label, so it is neither right nor wrong.</source>
      <translation>位于群体标注内，不计对错。</translation>
    </message>
    <message>
      <source>Marked difficult, so it is not scored.</source>
      <translation>已标为困难，不参与评估。</translation>
    </message>
    <message>
      <source>On a label marked difficult, so it is neither right nor wrong.</source>
      <translation>落在困难标注上，不计对错。</translation>
    </message>
    <message>
      <source>Near a label with no labelled keypoint, so it is neither right nor wrong.</source>
      <translation>靠近一个没有已标注关键点的标注，因此不计对错。</translation>
    </message>
    <message>
      <source>It has no labelled keypoint, so it is not scored.</source>
      <translation>它没有已标注的关键点，因此不参与评分。</translation>
    </message>
    <message>
      <source>It does not pass the filter, so it is not scored.</source>
      <translation>不符合筛选条件，不参与评估。</translation>
    </message>
    <message>
      <source>This run does not cover this image, so it is not scored.</source>
      <translation>当前预测结果未覆盖此图像，因此不参与评估。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/findings/__init__.py</name>
    <message>
      <source>There are no errors at these thresholds.</source>
      <translation>在这些阈值下没有错误。</translation>
    </message>
    <message>
      <source>There are no labels to judge the predictions by.</source>
      <translation>没有可用来评判预测的标注。</translation>
    </message>
    <message>
      <source>Nothing stands out in a sample of this size.</source>
      <translation>在这样的样本量下没有明显异常。</translation>
    </message>
    <message>
      <source>{name} lags behind: its AP is {ap}, against a mean of {others} for the other classes.</source>
      <translation>{name} 明显落后：其 AP 为 {ap}，其他类别平均为 {others}。</translation>
    </message>
    <message>
      <source>{count} of the {total} FPs are in images with no labels at all. Such images: {images}.</source>
      <translation>{total} 个 FP 中有 {count} 个位于完全没有标注的图像中（共 {images} 张）。</translation>
    </message>
    <message>
      <source>False positives in images without labels</source>
      <translation>无标注图像中的误检</translation>
    </message>
    <message>
      <source>{count} of the {total} FPs are on a labelled object, but their {shapes} fit so badly that they count as background, and the label as missed.</source>
      <translation>{total} 个 FP 中有 {count} 个位于已标注的目标上，但其{shapes}偏差太大，被计为背景误检，对应标注被计为完全漏检。</translation>
    </message>
    <message>
      <source>Its costliest error is “{cause}”: {gain:.1f} points.</source>
      <translation>其损失最大的错误是“{cause}”：{gain:.1f} 个点。</translation>
    </message>
    <message>
      <source>All errors</source>
      <translation>全部错误</translation>
    </message>
    <message>
      <source>{actual} is taken for {predicted} {count} times, which is {share} of its labels.</source>
      <translation>{actual} 有 {count} 次被误认为 {predicted}，占其标注的 {share}。</translation>
    </message>
    <message>
      <source>{actual} taken for {predicted}</source>
      <translation>{actual} 被误认为 {predicted}</translation>
    </message>
    <message>
      <source>False positives on labelled objects</source>
      <translation>位于已标注目标上的误检</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/findings/by_slice.py</name>
    <message>
      <source>False negatives ({slice})</source>
      <translation>漏检（{slice}）</translation>
    </message>
    <message>
      <source>{figure} is {ap:.1f} there, and {other:.1f} in “{name}”.</source>
      <translation>这些图像的 {figure} 为 {ap:.1f}，而“{name}”为 {other:.1f}。</translation>
    </message>
    <message>
      <source>{dimension}: {name}</source>
      <translation>{dimension}：{name}</translation>
    </message>
    <message>
      <source>FPs gather in “{slice}”: {count} of the {total}. There {share} of the predictions are FPs, against {others} elsewhere.</source>
      <translation>FP 集中在“{slice}”：{total} 个中有 {count} 个。该切片中 {share} 的预测是 FP，其余为 {others}。</translation>
    </message>
    <message>
      <source>False positives ({slice})</source>
      <translation>误检（{slice}）</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/findings/finding.py</name>
    <message>
      <source>{name}: {finding}</source>
      <translation>{name}：{finding}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/findings/leakage.py</name>
    <message>
      <source>True positives in leaked photos</source>
      <translation>泄漏图片中的正确检测</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/findings/low_confidence.py</name>
    <message>
      <source>{count} of the {total} FNs are found, but under the confidence threshold of {conf}.</source>
      <translation>{total} 个 FN 中有 {count} 个其实已检出，只是低于置信度阈值 {conf}。</translation>
    </message>
    <message>
      <source>{count} of the {total} FNs are found, but under their class's threshold.</source>
      <translation>{total} 个 FN 中有 {count} 个其实已检出，只是低于所属类别的阈值。</translation>
    </message>
    <message>
      <source>F1 is best at a lower one.</source>
      <translation>F1 在更低的阈值处达到最高。</translation>
    </message>
    <message>
      <source>F1 is best at a lower one for: {names}.</source>
      <translation>这些类别的 F1 在更低的阈值处达到最高：{names}。</translation>
    </message>
    <message>
      <source>Lowering it would not raise F{beta:g}.</source>
      <translation>降低阈值不会提高 F{beta:g}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/findings/whole_model.py</name>
    <message>
      <source>Wrong classes cost the most: fixing them would add {gain} points of AP.</source>
      <translation>类别错误损失最大：修正后 AP 可提高 {gain} 个点。</translation>
    </message>
    <message>
      <source>Poorly placed {shapes} cost the most: fixing them would add {gain} points of AP.</source>
      <translation>{shapes}定位不准损失最大：修正后 AP 可提高 {gain} 个点。</translation>
    </message>
    <message>
      <source>Predictions wrong in class and place cost the most: without them AP would gain {gain} points.</source>
      <translation>类别和定位都错的预测损失最大：去除后 AP 可提高 {gain} 个点。</translation>
    </message>
    <message>
      <source>Duplicates cost the most: without them AP would gain {gain} points.</source>
      <translation>重复框损失最大：去除后 AP 可提高 {gain} 个点。</translation>
    </message>
    <message>
      <source>Predictions where nothing is labelled cost the most: without them AP would gain {gain} points.</source>
      <translation>无标注处的预测损失最大：去除后 AP 可提高 {gain} 个点。</translation>
    </message>
    <message>
      <source>Missed labels cost the most: finding them would add {gain} points of AP.</source>
      <translation>完全漏检损失最大：检出后 AP 可提高 {gain} 个点。</translation>
    </message>
    <message>
      <source>Most labels are not found: {fn} of {labels}.</source>
      <translation>大多数标注未被检出：{labels} 个中有 {fn} 个。</translation>
    </message>
    <message>
      <source>The commonest type is “{cause}”: {count}.</source>
      <translation>最常见的类型是“{cause}”：{count} 个。</translation>
    </message>
    <message>
      <source>Most predictions at this confidence are FPs: {fp} of {total}.</source>
      <translation>当前置信度下大多数预测是 FP：{total} 个中有 {fp} 个。</translation>
    </message>
    <message>
      <source>Classes with under {fewest} labels lower the mean AP from {without} to {ap}, on few examples. Such classes: {classes}. Their labels: {labels}. The weakest: {name}.</source>
      <translation>标注少于 {fewest} 个的类别使平均 AP 从 {without} 降到 {ap}，但其样本很少。这样的类别有 {classes} 个，共 {labels} 个标注，最弱的是 {name}。</translation>
    </message>
    <message>
      <source>The {shapes} are loose: {count} of the {total} TPs have an {overlap} under {iou:g}, which lowers mAP50-95.</source>
      <translation>{shapes}不够贴合：{total} 个 TP 中有 {count} 个的 {overlap} 低于 {iou:g}，拉低了 mAP50-95。</translation>
    </message>
    <message>
      <source>The run has no predictions, so all {labels} labels are missed.</source>
      <translation>没有任何预测，因此 {labels} 个标注全部漏检。</translation>
    </message>
    <message>
      <source>Errors of the rare classes</source>
      <translation>稀有类别的错误</translation>
    </message>
    <message>
      <source>Loose true positives</source>
      <translation>不够贴合的正确检出</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/fixes.py</name>
    <message>
      <source>Labels to add: {added}. To move: {moved}. To reclassify: {reclassified}.</source>
      <translation>将添加 {added} 个标注，移动 {moved} 个，更改 {reclassified} 个的类别。</translation>
    </message>
    <message>
      <source>Labels added: {added}. Moved: {moved}. Reclassified: {reclassified}.</source>
      <translation>已添加标注 {added} 个，移动 {moved} 个，更改类别 {reclassified} 个。</translation>
    </message>
    <message>
      <source>Move the label to the predicted {shape}</source>
      <translation>将标注移到预测{shape}处</translation>
    </message>
    <message>
      <source>The model suggests no fix for this. If a label is wrong, edit it or draw one (W).</source>
      <translation>模型对此没有修正建议。如果标注有误，请编辑它或绘制新标注（W）。</translation>
    </message>
    <message>
      <source>Labels to add: {added}. To redraw: {moved}. To reclassify: {reclassified}.</source>
      <translation>将添加标注：{added}。将重画：{moved}。将更改类别：{reclassified}。</translation>
    </message>
    <message>
      <source>Labels added: {added}. Redrawn: {moved}. Reclassified: {reclassified}.</source>
      <translation>已添加标注：{added}。已重画：{moved}。已更改类别：{reclassified}。</translation>
    </message>
    <message>
      <source>There is no such prediction.</source>
      <translation>没有这个预测。</translation>
    </message>
    <message>
      <source>Change the class to {other}</source>
      <translation>将类别改为 {other}</translation>
    </message>
    <message>
      <source>Add a label: {name}</source>
      <translation>添加标注：{name}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/misfit.py</name>
    <message>
      <source>The centre is off by {offset} of the label's size, and the area is {size}× the label's.</source>
      <translation>中心偏移 {offset}，面积为标注的 {size} 倍。</translation>
    </message>
    <message>
      <source>The box is right, but {outside} of the mask lies outside the label.</source>
      <translation>框是对的，但掩码有 {outside} 落在标注之外。</translation>
    </message>
    <message>
      <source>Keypoints that are off: {count} of {total}, such as {names}.</source>
      <translation>{total} 个关键点中有 {count} 个偏离，如 {names}。</translation>
    </message>
    <message>
      <source>The mask covers {covered} of the label, and {outside} of the mask lies outside it.</source>
      <translation>掩码覆盖了标注的 {covered}，且自身有 {outside} 落在标注之外。</translation>
    </message>
    <message>
      <source>The box is right, but the mask covers {covered} of the label.</source>
      <translation>框是对的，但掩码只覆盖了标注的 {covered}。</translation>
    </message>
    <message>
      <source>The label has no labelled keypoint.</source>
      <translation>该标注没有已标注的关键点。</translation>
    </message>
    <message>
      <source>The prediction has {count} keypoints, and the label {needed}.</source>
      <translation>预测有 {count} 个关键点，标注有 {needed} 个。</translation>
    </message>
    <message>
      <source>No keypoint is far off, but together they are too loose.</source>
      <translation>没有关键点偏离很远，但整体不够贴合。</translation>
    </message>
    <message>
      <source>Left and right are swapped.</source>
      <translation>左右颠倒了。</translation>
    </message>
    <message>
      <source>{name} by {distance:.0f} px</source>
      <translation>{name} 偏 {distance:.0f} 像素</translation>
    </message>
    <message>
      <source>Keypoints that are off: {names}.</source>
      <translation>偏离的关键点：{names}。</translation>
    </message>
    <message>
      <source>It is turned by {turn:.0f}°.</source>
      <translation>角度相差 {turn:.0f}°。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/similarity/look_alikes.py</name>
    <message>
      <source>There is no photo to compare with: it is missing, or cannot be read.</source>
      <translation>没有可供比较的图片：图片缺失或无法读取。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/similarity/picks.py</name>
    <message>
      <source>Photos that the dataset has already, or has a copy of, are skipped: {n}.</source>
      <translation>已跳过数据集中已有或已有副本的图片：{n} 张。</translation>
    </message>
    <message>
      <source>Copies of other photos in the folder are skipped: {n}.</source>
      <translation>已跳过文件夹中其他图片的副本：{n} 张。</translation>
    </message>
    <message>
      <source>It ranks lower for another frame of its scene, above it or in the dataset.</source>
      <translation>同一场景的另一帧排在它前面或已在数据集中，因此排名靠后。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/similarity/priority.py</name>
    <message>
      <source>Looks like an error marked “model wrong” in {image} (similarity {value:.2f}).</source>
      <translation>与 {image} 中标为“模型错误”的错误相似（相似度 {value:.2f}）。</translation>
    </message>
    <message>
      <source>Uncertain boxes: {n}, such as {name} at {score:.2f}.</source>
      <translation>不确定的框：{n} 个，如置信度为 {score:.2f} 的 {name}。</translation>
    </message>
    <message>
      <source>Shows {name}, a rare class (labels: {count}).</source>
      <translation>含有稀有类别 {name}（现有标注 {count} 个）。</translation>
    </message>
    <message>
      <source>Shows {name}, a rare class (found in these photos: {count}).</source>
      <translation>含有稀有类别 {name}（这些图片中共检出 {count} 个）。</translation>
    </message>
    <message>
      <source>The model sees nothing.</source>
      <translation>模型没有检出任何目标。</translation>
    </message>
    <message>
      <source>The model is sure of all that it sees.</source>
      <translation>模型对检出的所有目标都很确定。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/slices/dimensions.py</name>
    <message>
      <source>{found} of {shapes} under {value} are found, against {others} of larger ones.</source>
      <translation>小于 {value}的{shapes}检出了 {found}，更大的为 {others}。</translation>
    </message>
    <message>
      <source>{found} of {shapes} of {value} or more are found, against {others} of smaller ones.</source>
      <translation>不小于 {value}的{shapes}检出了 {found}，更小的为 {others}。</translation>
    </message>
    <message>
      <source>{found} of {shapes} with sides of {value} or more are found, against {others} of the others.</source>
      <translation>长宽比不小于 {value} 的{shapes}检出了 {found}，其余为 {others}。</translation>
    </message>
    <message>
      <source>{found} of {shapes} turned by {value}° or more are found, against {others} of the others.</source>
      <translation>倾斜 {value}° 及以上的{shapes}检出了 {found}，其余为 {others}。</translation>
    </message>
    <message>
      <source>{found} of poses with under {value} of their keypoints are found, against {others} of the others.</source>
      <translation>已标注关键点不足 {value} 的姿态检出了 {found}，其余为 {others}。</translation>
    </message>
    <message>
      <source>In images with {value} labels or more, {found} of {shapes} are found, against {others} elsewhere.</source>
      <translation>在标注数不少于 {value} 的图像中，{found} 的{shapes}被检出，其余图像为 {others}。</translation>
    </message>
    <message>
      <source>{found} of {shapes} that touch the image's edge are found, against {others} of the others.</source>
      <translation>紧贴图像边缘的{shapes}检出了 {found}，其余为 {others}。</translation>
    </message>
    <message>
      <source>{found} of {shapes} off centre or at the edge are found, against {others} in the centre.</source>
      <translation>偏离中心或紧贴边缘的{shapes}检出了 {found}，位于中心的为 {others}。</translation>
    </message>
    <message>
      <source>In the darkest quarter of images, {found} of {shapes} are found, against {others} elsewhere.</source>
      <translation>在最暗的四分之一图像中，{found} 的{shapes}被检出，其余图像为 {others}。</translation>
    </message>
    <message>
      <source>In the brightest quarter of images, {found} of {shapes} are found, against {others} elsewhere.</source>
      <translation>在最亮的四分之一图像中，{found} 的{shapes}被检出，其余图像为 {others}。</translation>
    </message>
    <message>
      <source>In the blurriest quarter of images, {found} of {shapes} are found, against {others} elsewhere.</source>
      <translation>在最模糊的四分之一图像中，{found} 的{shapes}被检出，其余图像为 {others}。</translation>
    </message>
    <message>
      <source>In the folder {value}, {found} of {shapes} are found, against {others} elsewhere.</source>
      <translation>在文件夹 {value} 中，{found} 的{shapes}被检出，其余图像为 {others}。</translation>
    </message>
    <message>
      <source>{size} of the image's side</source>
      <translation>{size} 图像边长</translation>
    </message>
    <message>
      <source>{size} px</source>
      <translation>{size} 像素</translation>
    </message>
    <message>
      <source>Under {size}</source>
      <translation>小于 {size}</translation>
    </message>
    <message>
      <source>{size} or more</source>
      <translation>{size}及以上</translation>
    </message>
    <message>
      <source>Box size</source>
      <translation>框大小</translation>
    </message>
    <message>
      <source>Tall (1:2 or more)</source>
      <translation>瘦高（1:2 及以上）</translation>
    </message>
    <message>
      <source>Near square</source>
      <translation>接近方形</translation>
    </message>
    <message>
      <source>Wide (2:1 or more)</source>
      <translation>扁宽（2:1 及以上）</translation>
    </message>
    <message>
      <source>Aspect ratio</source>
      <translation>宽高比</translation>
    </message>
    <message>
      <source>Long (2:1 to 4:1)</source>
      <translation>细长（2:1 至 4:1）</translation>
    </message>
    <message>
      <source>Very long (4:1 or more)</source>
      <translation>很细长（4:1 及以上）</translation>
    </message>
    <message>
      <source>Within {angle}° of an axis</source>
      <translation>与坐标轴夹角小于 {angle}°</translation>
    </message>
    <message>
      <source>Turned {low}–{high}°</source>
      <translation>倾斜 {low}–{high}°</translation>
    </message>
    <message>
      <source>Angle</source>
      <translation>角度</translation>
    </message>
    <message>
      <source>Under a third</source>
      <translation>不足三分之一</translation>
    </message>
    <message>
      <source>One to two thirds</source>
      <translation>三分之一至三分之二</translation>
    </message>
    <message>
      <source>Two thirds or more</source>
      <translation>三分之二及以上</translation>
    </message>
    <message>
      <source>Labelled keypoints</source>
      <translation>已标注的关键点</translation>
    </message>
    <message>
      <source>At most one label in the image</source>
      <translation>图中至多 1 个标注</translation>
    </message>
    <message>
      <source>{count} labels or more</source>
      <translation>{count} 个标注及以上</translation>
    </message>
    <message>
      <source>Crowding</source>
      <translation>密集度</translation>
    </message>
    <message>
      <source>Centre</source>
      <translation>中心</translation>
    </message>
    <message>
      <source>Off centre</source>
      <translation>偏离中心</translation>
    </message>
    <message>
      <source>Touching the edge</source>
      <translation>紧贴边缘</translation>
    </message>
    <message>
      <source>Position</source>
      <translation>位置</translation>
    </message>
    <message>
      <source>Darkest quarter of images</source>
      <translation>最暗的 1/4 图像</translation>
    </message>
    <message>
      <source>Middle half</source>
      <translation>中间的 1/2</translation>
    </message>
    <message>
      <source>Brightest quarter</source>
      <translation>最亮的 1/4</translation>
    </message>
    <message>
      <source>Brightness</source>
      <translation>亮度</translation>
    </message>
    <message>
      <source>Blurriest quarter of images</source>
      <translation>最模糊的 1/4 图像</translation>
    </message>
    <message>
      <source>Sharpest quarter</source>
      <translation>最清晰的 1/4</translation>
    </message>
    <message>
      <source>Blur</source>
      <translation>模糊度</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>In the images of “{value}”, {found} of {shapes} are found, against {others} elsewhere.</source>
      <translation>在“{value}”的图像中，{found} 的{shapes}被检出，其余图像为 {others}。</translation>
    </message>
    <message>
      <source>{found} of {shapes} with “{value}” are found, against {others} of the others.</source>
      <translation>属性为“{value}”的{shapes}检出了 {found}，其余为 {others}。</translation>
    </message>
    <message>
      <source>In images named {value}, {found} of {shapes} are found, against {others} elsewhere.</source>
      <translation>在名为 {value} 的图像中，{found} 的{shapes}被检出，其余图像为 {others}。</translation>
    </message>
    <message>
      <source>All others</source>
      <translation>其余全部</translation>
    </message>
    <message>
      <source>All but {name}</source>
      <translation>除 {name} 以外</translation>
    </message>
    <message>
      <source>{found} of tall {shapes} are found, against {others} of the others.</source>
      <translation>瘦高的{shapes}检出了 {found}，其余为 {others}。</translation>
    </message>
    <message>
      <source>{found} of wide {shapes} are found, against {others} of the others.</source>
      <translation>扁宽的{shapes}检出了 {found}，其余为 {others}。</translation>
    </message>
    <message>
      <source>(top folder)</source>
      <translation>（顶层文件夹）</translation>
    </message>
    <message>
      <source>Other folders</source>
      <translation>其他文件夹</translation>
    </message>
    <message>
      <source>{low}–{high} labels</source>
      <translation>{low}–{high} 个标注</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/slices/facets.py</name>
    <message>
      <source>Error tag</source>
      <translation>错误标签</translation>
    </message>
    <message>
      <source>Label: {name}</source>
      <translation>标注：{name}</translation>
    </message>
    <message>
      <source>Split</source>
      <translation>划分</translation>
    </message>
    <message>
      <source>File name</source>
      <translation>文件名</translation>
    </message>
    <message>
      <source>Image: {name}</source>
      <translation>图像：{name}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/slices/filters.py</name>
    <message>
      <source>There is no group {group}. There are: {groups}</source>
      <translation>没有分组 {group}。现有分组：{groups}</translation>
    </message>
    <message>
      <source>“{text}” is no filter. Write KEY=VALUE, or KEY!=VALUE to leave out.</source>
      <translation>“{text}”不是有效的筛选条件。请写成 KEY=VALUE，或用 KEY!=VALUE 排除。</translation>
    </message>
    <message>
      <source>There is no group {group}, nor any other to filter by.</source>
      <translation>没有分组 {group}，也没有其他可供筛选的分组。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/slices/leakage.py</name>
    <message>
      <source>yes</source>
      <translation>是</translation>
    </message>
    <message>
      <source>no</source>
      <translation>否</translation>
    </message>
    <message>
      <source>Leaked from training</source>
      <translation>从训练集泄漏</translation>
    </message>
    <message>
      <source>Photos with a copy, or a frame of the same scene, in training: {n} of {total}.</source>
      <translation>{total} 张图片中，有 {n} 张在训练集里存在副本或同一场景的帧。</translation>
    </message>
    <message>
      <source>{leaked} Without them, {figure} is {value}, against {whole} with them.</source>
      <translation>{leaked}去掉它们后 {figure} 为 {value}，包含它们时为 {whole}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/suspects/__init__.py</name>
    <message>
      <source>The labels and the predictions belong to different datasets.</source>
      <translation>标注和预测属于不同的数据集。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/suspects/omissions.py</name>
    <message>
      <source>Many objects seem to have no label: {names}. If so, precision and AP read too low.</source>
      <translation>许多目标似乎没有标注：{names}。若确实如此，精确率和 AP 会偏低。</translation>
    </message>
    <message>
      <source>{name} (about {share})</source>
      <translation>{name}（约 {share}）</translation>
    </message>
    <message>
      <source>{names} and {count} more</source>
      <translation>{names}，另有 {count} 个</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/suspects/suspect.py</name>
    <message>
      <source>Labelled {name}, but it looks like the labels of {other}.</source>
      <translation>标注为 {name}，但看起来更像 {other} 的标注。</translation>
    </message>
    <message>
      <source>Missing</source>
      <translation>漏标</translation>
    </message>
    <message>
      <source>Wrong class</source>
      <translation>类别错误</translation>
    </message>
    <message>
      <source>Badly placed</source>
      <translation>位置不准</translation>
    </message>
    <message>
      <source>Spurious</source>
      <translation>多标</translation>
    </message>
    <message>
      <source>Repeated</source>
      <translation>重复标注</translation>
    </message>
    <message>
      <source>Remove the label</source>
      <translation>删除该标注</translation>
    </message>
    <message>
      <source>Remove the repeated label</source>
      <translation>删除重复的标注</translation>
    </message>
    <message>
      <source>The model sees {name} here, and there is no label.</source>
      <translation>模型在此处检出 {name}，但没有标注。</translation>
    </message>
    <message>
      <source>Labelled {name}, but the model sees {other} here.</source>
      <translation>标注为 {name}，但模型认为是 {other}。</translation>
    </message>
    <message>
      <source>The model draws this {name} differently: the two {shapes} have an {overlap} of {iou:.2f}.</source>
      <translation>模型给这个 {name} 画的{shapes}不同：两者的 {overlap} 为 {iou:.2f}。</translation>
    </message>
    <message>
      <source>The model sees nothing here, though it seldom overlooks {name} at this size.</source>
      <translation>模型在此处未检出任何目标，而它很少漏检这种大小的 {name}。</translation>
    </message>
    <message>
      <source>This {name} lies on another label of {other}, with an {overlap} of {iou:.2f}.</source>
      <translation>这个 {name} 与另一个 {other} 标注重合，{overlap} 为 {iou:.2f}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/suspects/table.py</name>
    <message>
      <source>Edit the shape by hand</source>
      <translation>请手动编辑形状</translation>
    </message>
    <message>
      <source>Its confidence is {value:.2f}.</source>
      <translation>其置信度为 {value:.2f}。</translation>
    </message>
    <message>
      <source>Raised by {votes} of {runs} runs.</source>
      <translation>{runs} 组预测结果中有 {votes} 组指出此问题。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tables/comparison.py</name>
    <message>
      <source>+TP</source>
      <translation>+TP</translation>
    </message>
    <message>
      <source>−FP</source>
      <translation>−FP</translation>
    </message>
    <message>
      <source>−TP</source>
      <translation>−TP</translation>
    </message>
    <message>
      <source>+FP</source>
      <translation>+FP</translation>
    </message>
    <message>
      <source>Resampling the images gives a difference in this range 95% of the time.</source>
      <translation>对图像重采样时，差值有 95% 落在此范围内。</translation>
    </message>
    <message>
      <source>{figure} of {run}</source>
      <translation>{run} 的 {figure}</translation>
    </message>
    <message>
      <source>Comparison</source>
      <translation>对比</translation>
    </message>
    <message>
      <source>95% interval, from</source>
      <translation>95% 区间下限</translation>
    </message>
    <message>
      <source>95% interval, to</source>
      <translation>95% 区间上限</translation>
    </message>
    <message>
      <source>95% interval</source>
      <translation>95% 区间</translation>
    </message>
    <message>
      <source>Difference</source>
      <translation>差值</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tables/copies.py</name>
    <message>
      <source>Copies</source>
      <translation>重复图片</translation>
    </message>
    <message>
      <source>Repaired split</source>
      <translation>修复后的划分</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Photo</source>
      <translation>图片</translation>
    </message>
    <message>
      <source>Other photo</source>
      <translation>另一张图片</translation>
    </message>
    <message>
      <source>Labels that differ</source>
      <translation>标注差异</translation>
    </message>
    <message>
      <source>Photos</source>
      <translation>图片</translation>
    </message>
    <message>
      <source>{split} before</source>
      <translation>{split} 修复前</translation>
    </message>
    <message>
      <source>{split} after</source>
      <translation>{split} 修复后</translation>
    </message>
    <message>
      <source>% in {split}</source>
      <translation>{split} 占比 %</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tables/diagnosis.py</name>
    <message>
      <source>The errors at this confidence. An FP and the FN on the same object count once.</source>
      <translation>当前置信度下的错误数。同一目标上的 FP 和 FN 只计一次。</translation>
    </message>
    <message>
      <source>The points of AP that fixing only this type would add. Like AP, it covers predictions of every confidence. The gains do not add up. For Missed, it is the gain from finding the labels counted here.</source>
      <translation>只修正此类错误可提高的 AP 点数。与 AP 一样，它涵盖所有置信度的预测。各项提升不能相加。“完全漏检”一项是检出此处所计标注后的提升。</translation>
    </message>
    <message>
      <source>The share of the slice's labels that are found at this confidence.</source>
      <translation>当前置信度下，该切片中被检出的标注占比。</translation>
    </message>
    <message>
      <source>AP at this IoU. Each class weighs as much as it has labels in the slice.</source>
      <translation>当前 IoU 下的 AP，各类别按其在该切片中的标注数加权。</translation>
    </message>
    <message>
      <source>AP at this IoU, with every class that has labels in the slice weighing alike.</source>
      <translation>当前 IoU 下的 AP，在该切片中有标注的各类别权重相同。</translation>
    </message>
    <message>
      <source>Type</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Error types</source>
      <translation>错误类型</translation>
    </message>
    <message>
      <source>Slices</source>
      <translation>切片</translation>
    </message>
    <message>
      <source>Meaning</source>
      <translation>含义</translation>
    </message>
    <message>
      <source>Errors</source>
      <translation>错误</translation>
    </message>
    <message>
      <source>AP gain</source>
      <translation>AP 提升</translation>
    </message>
    <message>
      <source>AP gain by TIDE</source>
      <translation>AP 提升（按 TIDE）</translation>
    </message>
    <message>
      <source>Sliced by</source>
      <translation>切片维度</translation>
    </message>
    <message>
      <source>Slice</source>
      <translation>切片</translation>
    </message>
    <message>
      <source>Images</source>
      <translation>图像</translation>
    </message>
    <message>
      <source>Labels</source>
      <translation>标注</translation>
    </message>
    <message>
      <source>AP</source>
      <translation>AP</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tables/figures.py</name>
    <message>
      <source>P</source>
      <translation>P</translation>
    </message>
    <message>
      <source>R</source>
      <translation>R</translation>
    </message>
    <message>
      <source>All classes</source>
      <translation>全部类别</translation>
    </message>
    <message>
      <source>Class</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Classes</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Splits</source>
      <translation>划分</translation>
    </message>
    <message>
      <source>Conf.</source>
      <translation>置信度</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tables/keypoints.py</name>
    <message>
      <source>Keypoints of the TPs, worst first</source>
      <translation>TP 的关键点，最差的在前</translation>
    </message>
    <message>
      <source>Keypoint</source>
      <translation>关键点</translation>
    </message>
    <message>
      <source>Similarity</source>
      <translation>相似度</translation>
    </message>
    <message>
      <source>The mean of this point's term in OKS.</source>
      <translation>该点在 OKS 中对应项的平均值。</translation>
    </message>
    <message>
      <source>Misplaced</source>
      <translation>错位</translation>
    </message>
    <message>
      <source>The share with a similarity under 0.5.</source>
      <translation>相似度低于 0.5 的比例。</translation>
    </message>
    <message>
      <source>Median distance</source>
      <translation>距离中位数</translation>
    </message>
    <message>
      <source>From the label's point, in pixels.</source>
      <translation>到标注点的距离，单位为像素。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tables/protocols.py</name>
    <message>
      <source>The same boxes under each protocol</source>
      <translation>同一批框在各协议下的结果</translation>
    </message>
    <message>
      <source>One rule at a time</source>
      <translation>逐条规则对比</translation>
    </message>
    <message>
      <source>Protocol</source>
      <translation>协议</translation>
    </message>
    <message>
      <source>Rule</source>
      <translation>规则</translation>
    </message>
    <message>
      <source>From</source>
      <translation>原规则</translation>
    </message>
    <message>
      <source>To</source>
      <translation>新规则</translation>
    </message>
    <message>
      <source>AP at {iou:g}</source>
      <translation>AP@{iou:g}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tables/runs.py</name>
    <message>
      <source>tiles {value}</source>
      <translation>切片 {value}</translation>
    </message>
    <message>
      <source>From the file to its boxes, over the whole run, with all the cores at work.</source>
      <translation>从读取文件到得出框的耗时，按整次运行平均，所有核心同时工作。</translation>
    </message>
    <message>
      <source>The main ones, and all that differ between runs of one model.</source>
      <translation>主要设置，以及同一模型的各组预测结果之间不同的所有设置。</translation>
    </message>
    <message>
      <source>Runs</source>
      <translation>预测结果</translation>
    </message>
    <message>
      <source>Run</source>
      <translation>预测结果</translation>
    </message>
    <message>
      <source>ms per image</source>
      <translation>每张毫秒数</translation>
    </message>
    <message>
      <source>Device</source>
      <translation>设备</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tables/shapes.py</name>
    <message>
      <source>angle</source>
      <translation>角度</translation>
    </message>
    <message>
      <source>{box}: {side}</source>
      <translation>{box}：{side}</translation>
    </message>
    <message>
      <source>Keypoints that are off</source>
      <translation>偏离的关键点</translation>
    </message>
    <message>
      <source>long side</source>
      <translation>长边</translation>
    </message>
    <message>
      <source>short side</source>
      <translation>短边</translation>
    </message>
    <message>
      <source>area</source>
      <translation>面积</translation>
    </message>
    <message>
      <source>Turned by</source>
      <translation>角度差</translation>
    </message>
    <message>
      <source>Share of the label covered</source>
      <translation>标注被覆盖的比例</translation>
    </message>
    <message>
      <source>keypoints</source>
      <translation>关键点</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tables/thresholds.py</name>
    <message>
      <source>Thresholds</source>
      <translation>阈值</translation>
    </message>
    <message>
      <source>FP/image</source>
      <translation>FP/图</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/terms.py</name>
    <message>
      <source>box</source>
      <translation>框</translation>
    </message>
    <message>
      <source>boxes</source>
      <translation>框</translation>
    </message>
    <message>
      <source>rotated box</source>
      <translation>旋转框</translation>
    </message>
    <message>
      <source>rotated boxes</source>
      <translation>旋转框</translation>
    </message>
    <message>
      <source>mask</source>
      <translation>掩码</translation>
    </message>
    <message>
      <source>masks</source>
      <translation>掩码</translation>
    </message>
    <message>
      <source>pose</source>
      <translation>姿态</translation>
    </message>
    <message>
      <source>poses</source>
      <translation>姿态</translation>
    </message>
  </context>
  <context>
    <name>reviewer/analysis/tide.py</name>
    <message>
      <source>Poor {shape}</source>
      <translation>{shape}不准</translation>
    </message>
    <message>
      <source>Class and {shape}</source>
      <translation>类别{shape}均错</translation>
    </message>
    <message>
      <source>The {shape} is right, but its class is not.</source>
      <translation>{shape}是对的，但类别不对。</translation>
    </message>
    <message>
      <source>Poor box</source>
      <translation>定位不准</translation>
    </message>
    <message>
      <source>The class is right, but the {shape} overlaps too little.</source>
      <translation>类别是对的，但{shape}的重叠太少。</translation>
    </message>
    <message>
      <source>Class and box</source>
      <translation>类别定位均错</translation>
    </message>
    <message>
      <source>The {shape} partly overlaps a label of another class.</source>
      <translation>该{shape}与另一类别的标注部分重叠。</translation>
    </message>
    <message>
      <source>Duplicate</source>
      <translation>重复框</translation>
    </message>
    <message>
      <source>A more confident prediction already found the label.</source>
      <translation>置信度更高的预测已检出该标注。</translation>
    </message>
    <message>
      <source>Background</source>
      <translation>背景误检</translation>
    </message>
    <message>
      <source>A prediction where nothing is labelled.</source>
      <translation>预测出现在没有标注的地方。</translation>
    </message>
    <message>
      <source>Missed</source>
      <translation>完全漏检</translation>
    </message>
    <message>
      <source>A label that no prediction finds, at any confidence.</source>
      <translation>在任何置信度下都没有预测检出的标注。</translation>
    </message>
    <message>
      <source>Low confidence</source>
      <translation>低置信度</translation>
    </message>
    <message>
      <source>A label that is found, but under the confidence threshold. This does not lower AP.</source>
      <translation>标注已检出，但低于置信度阈值。这不会降低 AP。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/cli/doctor.py</name>
    <message>
      <source>{names} overwrite each other's files. Uninstall them all, then install just one.</source>
      <translation>{names} 会互相覆盖文件。请全部卸载，再只安装其中一个。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/core/class_mapping.py</name>
    <message>
      <source>Predicted classes that the labels lack: {n} ({names}). Their boxes count as false positives, but do not lower mAP.</source>
      <translation>标注中没有的预测类别：{n} 个（{names}）。这些类别的框计为误检，但不会降低 mAP。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/core/files.py</name>
    <message>
      <source>Cannot read {path}: {reason}</source>
      <translation>无法读取 {path}：{reason}</translation>
    </message>
    <message>
      <source>{path} exists, and is not an earlier export of this kind. Choose another name.</source>
      <translation>{path} 已存在，且不是之前的同类导出。请换一个名称。</translation>
    </message>
    <message>
      <source>{path} already exists. Choose a new name or an empty folder.</source>
      <translation>{path} 已存在。请换一个名称或选择空文件夹。</translation>
    </message>
    <message>
      <source>Cannot write {path}: {reason}</source>
      <translation>无法写入 {path}：{reason}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/core/notes.py</name>
    <message>
      <source>files: {n}</source>
      <translation>文件 {n} 个</translation>
    </message>
    <message>
      <source>rows: {n}</source>
      <translation>数据行 {n} 条</translation>
    </message>
    <message>
      <source>images: {n}</source>
      <translation>图像 {n} 张</translation>
    </message>
    <message>
      <source>Some data is left out of these figures ({counts}).</source>
      <translation>部分数据未计入这些指标（{counts}）。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/core/photo_strips.py</name>
    <message>
      <source>{path} is truncated or damaged.</source>
      <translation>{path} 不完整或已损坏。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/core/photos.py</name>
    <message>
      <source>{path} is over the limit of {limit} megapixels.</source>
      <translation>{path} 超过 {limit} 百万像素的上限。</translation>
    </message>
    <message>
      <source>{path} is a type of photo that cannot be read. Convert it to JPEG or PNG.</source>
      <translation>无法读取 {path} 这种类型的图片。请将其转换为 JPEG 或 PNG。</translation>
    </message>
    <message>
      <source>{path} is damaged, or is not an image.</source>
      <translation>{path} 已损坏，或不是图像。</translation>
    </message>
    <message>
      <source>{path} is over the limit of 2 GB for a photo.</source>
      <translation>{path} 超过单张图片 2 GB 的上限。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/core/runs.py</name>
    <message>
      <source>{run}: {note}</source>
      <translation>{run}：{note}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/core/shapes/editing.py</name>
    <message>
      <source>A shape needs finite numbers: four corners, polygons of x and y, runs with their size, or keypoints of x, y and visibility.</source>
      <translation>形状必须由有限数值构成：四个角点、由 x 和 y 组成的多边形、带尺寸的游程，或由 x、y 和可见性组成的关键点。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/core/training.py</name>
    <message>
      <source>{folder} was trained on {data}, which is not there. Open the dataset itself, and give this folder as its model.</source>
      <translation>{folder} 是用 {data} 训练的，但找不到该文件。请直接打开数据集，并将此文件夹作为模型。</translation>
    </message>
    <message>
      <source>The args.yaml of {folder} is damaged, or is not UTF-8. Open the dataset itself, and give this folder as its model.</source>
      <translation>{folder} 的 args.yaml 已损坏，或不是 UTF-8 编码。请直接打开数据集，并将此文件夹作为模型。</translation>
    </message>
    <message>
      <source>{folder} has no best.onnx or best.pt in its weights folder.</source>
      <translation>{folder} 的 weights 文件夹中没有 best.onnx 或 best.pt。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/capacity.py</name>
    <message>
      <source>This label file cannot store this kind of shape: {shape}.</source>
      <translation>此标注文件无法保存这种形状：{shape}。</translation>
    </message>
    <message>
      <source>The class “{name}” has no skeleton of {n} keypoints.</source>
      <translation>类别“{name}”没有含 {n} 个关键点的骨架。</translation>
    </message>
    <message>
      <source>A rotated box must fit its image, and have its centre inside it.</source>
      <translation>旋转框不能大于图像，且中心必须位于图像内。</translation>
    </message>
    <message>
      <source>A mask must lie at least partly inside its image.</source>
      <translation>掩码必须至少有一部分位于图像内。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/bdd100k.py</name>
    <message>
      <source>Labels of “other person”, “other vehicle” or “trailer” are ignored, as in BDD100K: {n}.</source>
      <translation>按 BDD100K 的规则，忽略“other person”“other vehicle”或“trailer”的标注：{n} 个。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/bdd100k_per_image.py</name>
    <message>
      <source>{path} holds {n} frames, not the one of a photo.</source>
      <translation>{path} 含有 {n} 帧，而一张图片应只有一帧。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/class_lists.py</name>
    <message>
      <source>{path} should be UTF-8 text with one class name on each line, or YAML with names.</source>
      <translation>{path} 应为每行一个类别名称的 UTF-8 文本，或含 names 的 YAML。</translation>
    </message>
    <message>
      <source>{path} now calls class {id} “{theirs}”, not “{ours}”. Open the dataset again.</source>
      <translation>{path} 中类别 {id} 的名称已从“{ours}”变为“{theirs}”。请重新打开数据集。</translation>
    </message>
    <message>
      <source>The new classes could not be added to {path}. Add them by hand.</source>
      <translation>无法将新类别添加到 {path}。请手动添加。</translation>
    </message>
    <message>
      <source>{path} is nested too deeply.</source>
      <translation>{path} 嵌套层级过深。</translation>
    </message>
    <message>
      <source>{path}, line {line}: this is not valid YAML.</source>
      <translation>{path} 第 {line} 行：不是有效的 YAML。</translation>
    </message>
    <message>
      <source>{path}: “names” must be a list of names, or map ids to names.</source>
      <translation>{path}：“names”必须是名称列表，或从 ID 到名称的映射。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/coco.py</name>
    <message>
      <source>Annotations of images that the file does not list are left out: {n}.</source>
      <translation>所属图像未在文件中列出的标注已略去：{n} 个。</translation>
    </message>
    <message>
      <source>Labels with an ignore flag are ignored, though pycocotools would count them: {n}.</source>
      <translation>带 ignore 标记的标注已忽略（pycocotools 会将其计入）：{n} 个。</translation>
    </message>
    <message>
      <source>Labels use category ids that have no name: {ids}.</source>
      <translation>标注使用了没有名称的类别 ID：{ids}。</translation>
    </message>
    <message>
      <source>Category 0, “{name}”, is only a parent of the others and is left out.</source>
      <translation>类别 0“{name}”只是其他类别的父类，已略去。</translation>
    </message>
    <message>
      <source>{path} gives the id {id} to two different images.</source>
      <translation>{path} 中两张不同的图像使用了同一个 ID {id}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/coco_results.py</name>
    <message>
      <source>Only the predictions' boxes are read, and not their shapes. {error}</source>
      <translation>只读取了预测的框，没有读取其形状。{error}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/crowdhuman.py</name>
    <message>
      <source>The full-body boxes are read, not the visible or head boxes.</source>
      <translation>读取的是全身框，而非可见区域框或头部框。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/cvat.py</name>
    <message>
      <source>{path} holds video tracks. Export it as “CVAT for images” instead.</source>
      <translation>{path} 包含视频轨迹。请改用“CVAT for images”格式导出。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/dota.py</name>
    <message>
      <source>A DOTA class is one word that starts with a letter, not “{name}”.</source>
      <translation>DOTA 类别名必须是以文字开头的单个词，不能是“{name}”。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/headerless_csv.py</name>
    <message>
      <source>{path} has no header, and its columns do not seem to be the file, x1, y1, x2, y2 and the class. Add a header that names them.</source>
      <translation>{path} 没有表头，各列似乎也不是文件名、x1、y1、x2、y2 和类别。请添加表头注明各列。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/kitti.py</name>
    <message>
      <source>A KITTI class is one word that starts with a letter, not “{name}”.</source>
      <translation>KITTI 的类别须是以字母开头的一个词，不能是“{name}”。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/label_studio.py</name>
    <message>
      <source>Tasks with several annotations: {n}. The ground truth counts, else the newest not cancelled.</source>
      <translation>有多份标注的任务：{n} 个。以 ground truth 为准，否则取最新且未取消的一份。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/labelme_writing.py</name>
    <message>
      <source>{path} has a damaged mask, which cannot be resized. Undo the change to it.</source>
      <translation>{path} 中的掩码已损坏，无法调整大小。请撤销对它的修改。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/ndjson.py</name>
    <message>
      <source>{path} is for the task “{task}”, which has no boxes.</source>
      <translation>{path} 用于“{task}”任务，该任务没有框。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/spreadsheet.py</name>
    <message>
      <source>{path} needs a header that names the file, class, xmin, ymin, xmax and ymax.</source>
      <translation>{path} 需要表头，指明文件、类别、xmin、ymin、xmax 和 ymax 各列。</translation>
    </message>
    <message>
      <source>{path}, line {line}: “{value}” may be a decimal or a number in the thousands. Save the file without thousands separators.</source>
      <translation>{path} 第 {line} 行：“{value}”可能是小数，也可能带千位分隔符。请去掉千位分隔符后保存文件。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/visdrone.py</name>
    <message>
      <source>VisDrone has no class “{name}”. It has: {names}.</source>
      <translation>VisDrone 没有类别“{name}”。它的类别有：{names}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/wider_face.py</name>
    <message>
      <source>{path}, line {line}: it counts {count} faces, but {n} rows follow.</source>
      <translation>{path} 第 {line} 行：标明有 {count} 张人脸，但其后有 {n} 行。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/yolo.py</name>
    <message>
      <source>A text row that starts with “{name}” would be misread. Use a class name without numbers of their own, commas, semicolons or a leading #.</source>
      <translation>以“{name}”开头的文本行会被读错。请使用不含独立数字、逗号、分号且不以 # 开头的类别名称。</translation>
    </message>
    <message>
      <source>Plain text</source>
      <translation>纯文本</translation>
    </message>
    <message>
      <source>A box must lie at least partly inside its image.</source>
      <translation>框必须至少有一部分在图像内。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/codecs/yolo_shapes.py</name>
    <message>
      <source>Labels are read as {layout}.</source>
      <translation>标注按“{layout}”读取。</translation>
    </message>
    <message>
      <source>FairMOT rows, with a track id after the class</source>
      <translation>类别后带有轨迹编号的 FairMOT 数据</translation>
    </message>
    <message>
      <source>{path}, line {line}: this row's {n} numbers are not a box, a polygon or a pose, nor are most others'. If they are a pose, name a YAML with its kpt_shape.</source>
      <translation>{path} 第 {line} 行：这一行的 {n} 个数既不是框，也不是多边形或姿态，其他大多数行也是如此。如果是姿态，请指定含有 kpt_shape 的 YAML。</translation>
    </message>
    <message>
      <source>rows with the class after the box</source>
      <translation>类别写在框后面的数据</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/discover/configs.py</name>
    <message>
      <source>{path}: kpt_oks_sigmas must be {n} numbers above zero, one for each keypoint.</source>
      <translation>{path}：kpt_oks_sigmas 必须是 {n} 个大于零的数，每个关键点一个。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/discover/copies.py</name>
    <message>
      <source>The configuration leads to {path}, not to {other} beside it, which holds other photos.</source>
      <translation>配置指向 {path}，而不是它旁边的 {other}，后者包含的是其他图片。</translation>
    </message>
    <message>
      <source>This is a copy, so {path} is read and saved. Its configuration or list still names {other}: correct that before you train.</source>
      <translation>这是一个副本，因此读取和保存的是 {path}。其配置或列表仍指向 {other}，请在训练前更正。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/discover/photo_pairing.py</name>
    <message>
      <source>Listed images that were not found or are of no known type: {n}, such as {name}.</source>
      <translation>列表中未找到或类型未知的图像：{n} 张，例如 {name}。</translation>
    </message>
    <message>
      <source>Label files with no photo are not scored: {n}, such as {name}.</source>
      <translation>没有对应图片的标注文件不参与评估：{n} 个，如 {name}。</translation>
    </message>
    <message>
      <source>{path} lists images that were not found: {n}, such as {name}.</source>
      <translation>找不到 {path} 列出的部分图像：{n} 张，如 {name}。</translation>
    </message>
    <message>
      <source>{path} does not belong to {name} alone, so its labels cannot be saved. Rename the photo.</source>
      <translation>{path} 并非只属于 {name}，因此无法保存其标注。请重命名该图片。</translation>
    </message>
    <message>
      <source>Photos in {path} that the labels do not list are not scored: {n}.</source>
      <translation>{path} 中未被标注文件列出的图片不参与评估：{n} 张。</translation>
    </message>
    <message>
      <source>Photos that share a label file cannot be edited: {n}, such as {name}. Rename them.</source>
      <translation>共用标注文件的图片无法编辑：{n} 张，如 {name}。请重命名。</translation>
    </message>
    <message>
      <source>No labels or photos were found in {path}.</source>
      <translation>在 {path} 中未找到标注或图片。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/discover/splits.py</name>
    <message>
      <source>Choose one of these in {path} with --split: {choices}.</source>
      <translation>请用 --split 从 {path} 中选择一个划分：{choices}。</translation>
    </message>
    <message>
      <source>{path} holds labels in several formats. Choose one with --format: {choices}.</source>
      <translation>{path} 包含多种格式的标注。请用 --format 选择一种：{choices}。</translation>
    </message>
    <message>
      <source>{path} seems to hold predictions. Name the labels first, and give this with -p.</source>
      <translation>{path} 看起来是预测。请先指定标注，再用 -p 给出此文件。</translation>
    </message>
    <message>
      <source>{path} is not a folder, a YAML or a label file of a known format.</source>
      <translation>{path} 不是文件夹、YAML 或已知格式的标注文件。</translation>
    </message>
    <message>
      <source>The data that {path} names was not found. Check its “path”, “train” and “val”.</source>
      <translation>未找到 {path} 所指的数据。请检查其中的“path”“train”和“val”。</translation>
    </message>
    <message>
      <source>{path} is a zip or a video. Drop it on the window to make a folder of it.</source>
      <translation>{path} 是 zip 压缩包或视频。请把它拖到窗口中，以生成文件夹。</translation>
    </message>
    <message>
      <source>There is no file or folder at {path}.</source>
      <translation>文件或文件夹 {path} 不存在。</translation>
    </message>
    <message>
      <source>{path} has no splits, so leave out --split.</source>
      <translation>{path} 没有划分，请去掉 --split。</translation>
    </message>
    <message>
      <source>{path} has several configurations. Open one: {names}.</source>
      <translation>{path} 有多个配置文件。请打开其中一个：{names}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/discover/unpacking.py</name>
    <message>
      <source>{path} is over the limit for a zip: {files} files, or {growth} times its own size.</source>
      <translation>{path} 超出了 zip 压缩包的限制：{files} 个文件，或自身大小的 {growth} 倍。</translation>
    </message>
    <message>
      <source>{path} unpacks to {size} GB, and that drive has {free} GB free.</source>
      <translation>{path} 解压后为 {size} GB，而该磁盘只剩 {free} GB。</translation>
    </message>
    <message>
      <source>{path} is damaged, or is a kind of video that cannot be read.</source>
      <translation>{path} 已损坏，或是无法读取的视频类型。</translation>
    </message>
    <message>
      <source>The file names in {path} are not {encoding} text.</source>
      <translation>{path} 中的文件名不是 {encoding} 文本。</translation>
    </message>
    <message>
      <source>{path} has a password or a rare compression. Unpack it with another program.</source>
      <translation>{path} 设有密码，或使用了少见的压缩方式。请用其他程序解压。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/discover/unread_files.py</name>
    <message>
      <source>These files are not read as labels: {names}. If they are the labels, open one of them.</source>
      <translation>以下文件未作为标注读取：{names}。如果它们就是标注，请打开其中一个。</translation>
    </message>
    <message>
      <source>Label files of another format are not read, so their images count as background: {n}, such as {name}.</source>
      <translation>其他格式的标注文件未被读取，其图像因此被视为背景：{n} 个，例如 {name}。</translation>
    </message>
    <message>
      <source>No labels or photos were found in {path}. These files are not labels: {names}.</source>
      <translation>在 {path} 中未找到标注或图片。以下文件不是标注：{names}。</translation>
    </message>
    <message>
      <source>To open the photos without it, give --format yolo.</source>
      <translation>如要不带该文件只打开图片，请指定 --format yolo。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/disk.py</name>
    <message>
      <source>{path} is not {encoding} text. Save it as {encoding} or, if all the files share its encoding, name that with --encoding, such as gbk or utf-16.</source>
      <translation>{path} 不是 {encoding} 文本。请将其另存为 {encoding}；若所有文件的编码都与它相同，可用 --encoding 指定，如 gbk 或 utf-16。</translation>
    </message>
    <message>
      <source>{path} is damaged: it holds only zero bytes, as after a crash.</source>
      <translation>{path} 已损坏：其内容全是零字节，常见于系统崩溃之后。</translation>
    </message>
    <message>
      <source>{path} is {encoding} text, which cannot hold “{text}”. Use another class name.</source>
      <translation>{path} 是 {encoding} 文本，无法存储“{text}”。请换一个类别名称。</translation>
    </message>
    <message>
      <source>{path} is over the limit of {limit} MB.</source>
      <translation>{path} 超过 {limit} MB 的上限。</translation>
    </message>
    <message>
      <source>{path} is past the limit of {limit} files.</source>
      <translation>{path} 超过 {limit} 个文件的上限。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/evidence.py</name>
    <message>
      <source>left, top, width, height</source>
      <translation>左、上、宽、高</translation>
    </message>
    <message>
      <source>left, top, right, bottom</source>
      <translation>左、上、右、下</translation>
    </message>
    <message>
      <source>centre x, centre y, width, height</source>
      <translation>中心 x、中心 y、宽、高</translation>
    </message>
    <message>
      <source>centre x, centre y, width, height, radians clockwise</source>
      <translation>中心 x、中心 y、宽、高、顺时针弧度</translation>
    </message>
    <message>
      <source>centre x, centre y, width, height, degrees clockwise</source>
      <translation>中心 x、中心 y、宽、高、顺时针角度</translation>
    </message>
    <message>
      <source>top, left, height, width</source>
      <translation>上、左、高、宽</translation>
    </message>
    <message>
      <source>top, left, bottom, right</source>
      <translation>上、左、下、右</translation>
    </message>
    <message>
      <source>centre y, centre x, height, width</source>
      <translation>中心 y、中心 x、高、宽</translation>
    </message>
    <message>
      <source>pixels</source>
      <translation>像素</translation>
    </message>
    <message>
      <source>fractions of the image</source>
      <translation>归一化坐标</translation>
    </message>
    <message>
      <source>the first column</source>
      <translation>第一列</translation>
    </message>
    <message>
      <source>the second column</source>
      <translation>第二列</translation>
    </message>
    <message>
      <source>the fifth column</source>
      <translation>第五列</translation>
    </message>
    <message>
      <source>the last column</source>
      <translation>最后一列</translation>
    </message>
    <message>
      <source>no column</source>
      <translation>无此列</translation>
    </message>
    <message>
      <source>{path} can be read in several ways, and the data cannot decide. Set {option} to one of: {choices}.</source>
      <translation>{path} 有多种读法，无法根据数据判断。请将 {option} 设为以下之一：{choices}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/export/constraints.py</name>
    <message>
      <source>Boxes that reach past their image are cut at its edge: {n}, first in {name}.</source>
      <translation>超出图像范围的框已在边缘处裁剪：{n} 个，首见于 {name}。</translation>
    </message>
    <message>
      <source>Boxes that lie wholly outside their image are left out: {n}, first in {name}.</source>
      <translation>完全位于图像之外的框已略去：{n} 个，首见于 {name}。</translation>
    </message>
    <message>
      <source>VOC holds whole pixels, so boxes are rounded: {n}, first in {name}.</source>
      <translation>VOC 只保存整数像素，框已取整：{n} 个，首见于 {name}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/export/image_lists.py</name>
    <message>
      <source>Only the lists are written, with no data.yaml, since Ultralytics would not find the labels of these photos: {n}. To get one, export all the splits as YOLO with their photos, and repair that copy.</source>
      <translation>Ultralytics 找不到其中 {n} 张图片的标注，因此只写入了列表，没有写 data.yaml。如需该文件，请把所有划分连同图片导出为 YOLO，再修复导出的数据集。</translation>
    </message>
    <message>
      <source>{path} has a line break in its name, so no list can hold it.</source>
      <translation>{path} 的名称含有换行符，无法写入列表。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/export/labels.py</name>
    <message>
      <source>To copy the photos too, export to a folder, not to a .json file.</source>
      <translation>若要同时复制图片，请导出到文件夹，而不是 .json 文件。</translation>
    </message>
    <message>
      <source>This format needs the size of {name}. Name the photos' folder with --images.</source>
      <translation>此格式需要 {name} 的尺寸。请用 --images 指定图片文件夹。</translation>
    </message>
    <message>
      <source>Only boxes are exported: no polygons, masks, keypoints or attributes.</source>
      <translation>只导出框，不含多边形、掩码、关键点或属性。</translation>
    </message>
    <message>
      <source>Images were renamed, so that each has its own label file: {n}.</source>
      <translation>为使每张图像都有独立的标注文件，已重命名图像：{n} 张。</translation>
    </message>
    <message>
      <source>Photos that were not found are not copied: {n}.</source>
      <translation>未找到的图片没有复制：{n} 张。</translation>
    </message>
    <message>
      <source>Boxes and shapes are exported, but no attributes.</source>
      <translation>导出框和形状，不含属性。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/export/predictions.py</name>
    <message>
      <source>{path} exists and does not hold predictions that this program wrote. Choose another name.</source>
      <translation>{path} 已存在，且内容不是本程序写出的预测。请换一个名称。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/export/shapes.py</name>
    <message>
      <source>YOLO holds no painted masks, so they are traced as polygons: {n}.</source>
      <translation>YOLO 无法保存涂抹的掩码，已将其描为多边形：{n}。</translation>
    </message>
    <message>
      <source>Labels with no mask are written as the corners of their box: {n}.</source>
      <translation>没有掩码的标注按其框的四个角写出：{n}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/export/writers.py</name>
    <message>
      <source>The splits' names do not say how to train, so check data.yaml. It has {roles}.</source>
      <translation>无法从划分名称判断其用途，请检查 data.yaml。其中为 {roles}。</translation>
    </message>
    <message>
      <source>YOLO cannot mark crowds, so they are left out: {n}.</source>
      <translation>YOLO 无法标记群体，群体标注已略去：{n} 个。</translation>
    </message>
    <message>
      <source>YOLO cannot mark difficult labels, so they become ordinary: {n}.</source>
      <translation>YOLO 无法标记困难，困难标注已转为普通标注：{n} 个。</translation>
    </message>
    <message>
      <source>Difficult labels get an ignore flag, which pycocotools does not heed: {n}.</source>
      <translation>困难标注已加上 ignore 标记（pycocotools 不理会该标记）：{n} 个。</translation>
    </message>
    <message>
      <source>VOC cannot mark crowds, so they become difficult: {n}.</source>
      <translation>VOC 无法标记群体，群体标注已转为困难标注：{n} 个。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/grouping.py</name>
    <message>
      <source>Hidden classes: {names}.</source>
      <translation>已隐藏的类别：{names}。</translation>
    </message>
    <message>
      <source>“{one}” and “{other}” are two classes. Merge them if they are one.</source>
      <translation>“{one}”和“{other}”是两个类别。如果实为同一类，请合并。</translation>
    </message>
    <message>
      <source>Merged classes: {names}.</source>
      <translation>已合并的类别：{names}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/labels/assemble.py</name>
    <message>
      <source>{fault} Fix the file, then open the dataset again to edit it.</source>
      <translation>{fault}请修复该文件，再重新打开数据集进行编辑。</translation>
    </message>
    <message>
      <source>Images whose label file is empty count as background: {n}.</source>
      <translation>标注文件为空的图像视为背景：{n} 张。</translation>
    </message>
    <message>
      <source>Images that are listed more than once are scored once for each: {n}.</source>
      <translation>多次列出的图像每列出一次就评估一次：{n} 张。</translation>
    </message>
    <message>
      <source>Images whose labels cannot be read are not scored: {n}.</source>
      <translation>标注无法读取的图像不参与评估：{n} 张。</translation>
    </message>
    <message>
      <source>Images with no label file count as background: {n}.</source>
      <translation>没有标注文件的图像视为背景：{n} 张。</translation>
    </message>
    <message>
      <source>Some label rows have a sixth column, such as a score. It is kept, and not used.</source>
      <translation>部分标注行有第六列（如分数）。该列会保留，但不使用。</translation>
    </message>
    <message>
      <source>The split is “{split}”. The others are: {others}.</source>
      <translation>当前划分为“{split}”。其他划分：{others}。</translation>
    </message>
    <message>
      <source>The configuration names data that was not found: {entries}.</source>
      <translation>找不到配置中指定的数据：{entries}。</translation>
    </message>
    <message>
      <source>{path} lists no images.</source>
      <translation>{path} 未列出任何图像。</translation>
    </message>
    <message>
      <source>{path} lists images, but no boxes.</source>
      <translation>{path} 列出了图像，但没有任何框。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/labels/checks.py</name>
    <message>
      <source>Labels that repeat another exactly: {n}, first in {name}.</source>
      <translation>完全重复的标注：{n} 个，首见于 {name}。</translation>
    </message>
    <message>
      <source>Labels with no area: {n}, first in {name}.</source>
      <translation>面积为零的标注：{n} 个，首见于 {name}。</translation>
    </message>
    <message>
      <source>Labels with their corners the wrong way round: {n}, first in {name}.</source>
      <translation>角点顺序颠倒的标注：{n} 个，首见于 {name}。</translation>
    </message>
    <message>
      <source>Labels that reach outside their image: {n}, first in {name}.</source>
      <translation>超出图像范围的标注：{n} 个，首见于 {name}。</translation>
    </message>
    <message>
      <source>Photos that are missing or damaged: {n}, first {name}.</source>
      <translation>缺失或损坏的图片：{n} 张，第一张为 {name}。</translation>
    </message>
    <message>
      <source>HEIC, HEIF or raw DNG photos, which cannot be shown, measured or run: {n}, first {name}. Convert them to JPEG or PNG.</source>
      <translation>HEIC、HEIF 或原始 DNG 图片无法显示、测量或用于推理：{n} 张，第一张为 {name}。请将其转换为 JPEG 或 PNG。</translation>
    </message>
    <message>
      <source>Photos whose size is not the declared one, which is used: {n}, first {name}.</source>
      <translation>实际尺寸与声明不符的图片（以声明为准）：{n} 张，第一张为 {name}。</translation>
    </message>
    <message>
      <source>Photos that were labelled without their EXIF rotation, and are shown so: {n}, first {name}.</source>
      <translation>标注时未应用 EXIF 旋转的图片（也按此显示）：{n} 张，第一张为 {name}。</translation>
    </message>
    <message>
      <source>Images of unknown size: {n}. They are scored, but figures by size are undefined.</source>
      <translation>尺寸未知的图像：{n} 张。它们参与评估，但按大小统计的指标无定义。</translation>
    </message>
    <message>
      <source>Ignore regions, inside which no prediction of any class is an FP: {n}.</source>
      <translation>忽略区域（其中任何类别的预测都不计为 FP）：{n} 个。</translation>
    </message>
    <message>
      <source>No photos were found. Scoring works without them.</source>
      <translation>未找到图片。没有图片也可以评估。</translation>
    </message>
    <message>
      <source>{share}% of labels reach outside their image. They may be corners written as sizes, or made for photos of another size.</source>
      <translation>{share}% 的标注超出了图像范围。可能是把角点坐标写成了宽高，或标注针对的是另一种尺寸的图片。</translation>
    </message>
    <message>
      <source>More rows or files that cannot be read: {n}.</source>
      <translation>其他无法读取的行或文件：{n} 个。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/labels/classes.py</name>
    <message>
      <source>Labels use class ids up to {last}, but {path} names only {n} classes.</source>
      <translation>标注使用的类别 ID 最大为 {last}，但 {path} 只列出了 {n} 个类别。</translation>
    </message>
    <message>
      <source>No class names were found, so classes are shown by id.</source>
      <translation>未找到类别名称，因此以 ID 显示类别。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/labels/layout.py</name>
    <message>
      <source>Labels are read as {layout}, in {units}: that fits the images best.</source>
      <translation>标注按“{layout}”读取，单位为{units}：这样与图像最吻合。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/loading.py</name>
    <message>
      <source>There is no folder at {path}.</source>
      <translation>文件夹 {path} 不存在。</translation>
    </message>
    <message>
      <source>No photos were found in {path}.</source>
      <translation>在 {path} 中未找到图片。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/options/box_frames.py</name>
    <message>
      <source>the photo's own frame</source>
      <translation>图片自身的坐标系</translation>
    </message>
    <message>
      <source>a {size} frame that the photo was stretched to</source>
      <translation>图片拉伸后的 {size} 坐标系</translation>
    </message>
    <message>
      <source>a {size} frame with the photo in its centre</source>
      <translation>图片居中的 {size} 坐标系</translation>
    </message>
    <message>
      <source>a {size} frame with the photo in its top left corner</source>
      <translation>图片位于左上角的 {size} 坐标系</translation>
    </message>
    <message>
      <source>a frame of at most {size}, padded to a multiple of 32</source>
      <translation>不超过 {size} 并填充到 32 的倍数的坐标系</translation>
    </message>
    <message>
      <source>a frame whose shorter side is {short}</source>
      <translation>短边为 {short} 的坐标系</translation>
    </message>
    <message>
      <source>--box-frame must be photo, or one of {fits} with a size, as in letterboxed:640.</source>
      <translation>--box-frame 必须是 photo，或 {fits} 之一并带上尺寸，例如 letterboxed:640。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/options/inputs.py</name>
    <message>
      <source>{option} must be one of: {choices}.</source>
      <translation>{option} 必须是以下之一：{choices}。</translation>
    </message>
    <message>
      <source>{name} is not a text encoding. Try utf-8, gbk or cp1252.</source>
      <translation>{name} 不是文本编码。请尝试 utf-8、gbk 或 cp1252。</translation>
    </message>
    <message>
      <source>A merge maps class names to the names that they count as.</source>
      <translation>合并须将类别名称对应到其所计为的名称。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/options/remembered.py</name>
    <message>
      <source>Remembered choices apply: {options}.</source>
      <translation>已应用记住的选项：{options}。</translation>
    </message>
    <message>
      <source>Choices stored by an earlier release apply: {options}. They may only have been tried in the window. To confirm them, run “reviewer check” on the same dataset and predictions with --remember; to clear them, with --forget.</source>
      <translation>已应用旧版本保存的选项：{options}。它们可能只是在窗口中试用过。要确认，请对同一数据集和预测运行“reviewer check”并加上 --remember；要清除，则加上 --forget。</translation>
    </message>
    <message>
      <source>The choices in {path} cannot be read, and do not apply.</source>
      <translation>无法读取 {path} 中的选项，因此未应用。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/parsing/json_text.py</name>
    <message>
      <source>an object</source>
      <translation>对象</translation>
    </message>
    <message>
      <source>a list</source>
      <translation>列表</translation>
    </message>
    <message>
      <source>text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>a whole number</source>
      <translation>整数</translation>
    </message>
    <message>
      <source>a number</source>
      <translation>数字</translation>
    </message>
    <message>
      <source>true or false</source>
      <translation>布尔值</translation>
    </message>
    <message>
      <source>null</source>
      <translation>空值</translation>
    </message>
    <message>
      <source>{path} is not of a known format: at {place}, “{name}” is missing.</source>
      <translation>{path} 不是已知的格式：{place} 处缺少“{name}”。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the JSON is damaged or unfinished near “{text}”.</source>
      <translation>{path} 第 {line} 行：JSON 在“{text}”附近损坏或不完整。</translation>
    </message>
    <message>
      <source>the top</source>
      <translation>顶层</translation>
    </message>
    <message>
      <source>{path} is not of a known format: at {place} it has {found}, where {wanted} belongs.</source>
      <translation>{path} 不是已知的格式：{place} 处应为{wanted}，实际是{found}。</translation>
    </message>
    <message>
      <source>{path} is not of a known format: at {place}, the value is of the wrong length or size.</source>
      <translation>{path} 不是已知的格式：{place} 处的值长度或大小不对。</translation>
    </message>
    <message>
      <source>{path}, line {line}: this line is damaged, or of another format.</source>
      <translation>{path} 第 {line} 行：此行已损坏，或属于其他格式。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/parsing/text_rows.py</name>
    <message>
      <source>{path} seems to hold {format} rows, not YOLO's.</source>
      <translation>{path} 似乎是 {format} 格式的行，而非 YOLO 格式。</translation>
    </message>
    <message>
      <source>To open them as labels, give --format {name}.</source>
      <translation>要将其作为标注打开，请指定 --format {name}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/parsing/xml_text.py</name>
    <message>
      <source>{path} declares XML entities, which are never expanded.</source>
      <translation>{path} 声明了 XML 实体，本程序不会展开实体。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the XML is damaged or unfinished.</source>
      <translation>{path} 第 {line} 行：XML 损坏或不完整。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/predictions/assemble.py</name>
    <message>
      <source>Predictions that repeat another exactly are scored as written, and so as FP: {n}. Ultralytics adds to its text files when it is run twice into one folder.</source>
      <translation>完全重复的预测按原样评估，因此计为 FP：{n} 个。向同一文件夹运行两次时，Ultralytics 会在文本文件后追加内容。</translation>
    </message>
    <message>
      <source>Predictions cover {n} of {total} images, and the others' labels count as misses.</source>
      <translation>预测覆盖 {total} 张图像中的 {n} 张，其余图像的标注计为漏检。</translation>
    </message>
    <message>
      <source>Scores are read as percentages.</source>
      <translation>分数按百分数读取。</translation>
    </message>
    <message>
      <source>There are no predictions, so every label is a miss.</source>
      <translation>没有任何预测，因此所有标注都是漏检。</translation>
    </message>
    <message>
      <source>The predictions have no scores, so AP and the curves are undefined. In Ultralytics, save them with save_conf=True or save_json=True.</source>
      <translation>预测没有分数，因此 AP 和曲线无定义。在 Ultralytics 中请用 save_conf=True 或 save_json=True 保存。</translation>
    </message>
    <message>
      <source>Scores run from {low} to {high}, so they are neither fractions nor percentages. They may be logits, or not scores at all. Thresholds apply to them as written.</source>
      <translation>分数范围是 {low} 到 {high}，既不是 0 到 1 的小数，也不是百分数。它们可能是 logit，也可能根本不是分数。阈值直接作用于原始值。</translation>
    </message>
    <message>
      <source>Only the {n} of {total} images that have predictions are scored.</source>
      <translation>{total} 张图像中，只评估有预测的 {n} 张。</translation>
    </message>
    <message>
      <source>No score is below {low}, so AP is understated. Save predictions with a confidence of 0.001.</source>
      <translation>没有低于 {low} 的分数，因此 AP 被低估。请以 0.001 的置信度保存预测。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/predictions/files.py</name>
    <message>
      <source>No predictions were found in {path}, which holds files such as {names}.</source>
      <translation>在 {path} 中未找到预测，其中的文件有 {names} 等。</translation>
    </message>
    <message>
      <source>{path} holds several sets of boxes. Name one: {names}.</source>
      <translation>{path} 包含多组框。请指定一组：{names}。</translation>
    </message>
    <message>
      <source>{path} is not a folder or a prediction file of a known format.</source>
      <translation>{path} 不是文件夹或已知格式的预测文件。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/predictions/landing.py</name>
    <message>
      <source>the model's layout, colours or scaling are misread, or it detects other objects</source>
      <translation>模型的输出布局、颜色顺序或数值范围读错了，或它检测的是其他目标</translation>
    </message>
    <message>
      <source>the predictions are of another split or dataset, or their columns or frame are misread</source>
      <translation>预测属于另一个划分或数据集，或其列顺序、坐标系读错了</translation>
    </message>
    <message>
      <source>{share}% of confident predictions land on a label, but {beside}% would on the neighbouring image's, so the images may be numbered differently.</source>
      <translation>{share}% 的高置信度预测落在标注上，但换成相邻图像的标注则有 {beside}%，图像的编号方式可能不一致。</translation>
    </message>
    <message>
      <source>Only {share}% of confident predictions land on a label.</source>
      <translation>只有 {share}% 的高置信度预测落在标注上。</translation>
    </message>
    <message>
      <source>{share}% of confident predictions land on a label, but {chance}% would on another image's.</source>
      <translation>{share}% 的高置信度预测落在标注上，但换成其他图像的标注也有 {chance}%。</translation>
    </message>
    <message>
      <source>{share}% of confident predictions land on a label, but only {right}% on one of their class.</source>
      <translation>{share}% 的高置信度预测落在标注上，但只有 {right}% 落在同类别的标注上。</translation>
    </message>
    <message>
      <source>{finding} Likely causes: {causes}; many objects have no label; or the model is weak.</source>
      <translation>{finding}可能的原因：{causes}；许多目标没有标注；或模型较弱。</translation>
    </message>
    <message>
      <source>Predictions of “{predicted}” mostly land on labels of “{labelled}”, which are hardly ever predicted as that.</source>
      <translation>“{predicted}”的预测大多落在“{labelled}”的标注上，而这些标注几乎从未被预测为自身的类别。</translation>
    </message>
    <message>
      <source>{finding} The model's classes may be in another order, or have other names. See {option}.</source>
      <translation>{finding}模型的类别可能顺序不同或名称不同。请参见 {option}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/predictions/layouts.py</name>
    <message>
      <source>Masks that are not of their image's size are stretched to it: {n}.</source>
      <translation>尺寸与图像不同的掩码已拉伸到图像尺寸：{n}。</translation>
    </message>
    <message>
      <source>Predictions end at {side} pixels, though the photos do not. They may be in a network's input frame.</source>
      <translation>预测止于 {side} 像素处，而图片并非这个尺寸。它们可能仍在网络输入的坐标系中。</translation>
    </message>
    <message>
      <source>The labels and {path} are in different units, so image sizes are needed. Name the photos' folder with --images.</source>
      <translation>标注和 {path} 的单位不同，因此需要图像尺寸。请用 --images 指定图片文件夹。</translation>
    </message>
    <message>
      <source>Predictions are read as {layout}, in {units}: {agree}% of confident boxes land on a label.</source>
      <translation>预测按“{layout}”读取，单位为{units}：{agree}% 的高置信度框落在标注上。</translation>
    </message>
    <message>
      <source>Predictions are read as lying in {frame}, and moved back to the photo: {agree}% of confident boxes then land on a label.</source>
      <translation>预测按“{frame}”读取，并换算回原图：此时 {agree}% 的高置信度框落在标注上。</translation>
    </message>
    <message>
      <source>Classes are read from {column}.</source>
      <translation>类别取自{column}。</translation>
    </message>
    <message>
      <source>Scores are read from {column}.</source>
      <translation>分数读自{column}。</translation>
    </message>
    <message>
      <source>Predictions would fit better with {option}: {agree}% of the best would land on a label, against {other}% as they are read.</source>
      <translation>使用 {option} 时预测会更吻合：得分最高的预测中有 {agree}% 会落在标注上，按目前的读法为 {other}%。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/predictions/match_classes.py</name>
    <message>
      <source>Prediction classes are joined to label classes by name</source>
      <translation>预测类别按名称对应到标注类别</translation>
    </message>
    <message>
      <source>Prediction classes are the label file's category ids</source>
      <translation>预测类别即标注文件中的类别 ID</translation>
    </message>
    <message>
      <source>Prediction classes count the label classes from 0</source>
      <translation>预测类别是标注类别从 0 起的序号</translation>
    </message>
    <message>
      <source>Prediction classes are label classes + 1</source>
      <translation>预测类别等于标注类别 + 1</translation>
    </message>
    <message>
      <source>Prediction classes are COCO's 80 indices, and the labels use its 91 ids</source>
      <translation>预测类别是 COCO 的 80 类序号，标注使用其 91 类 ID</translation>
    </message>
    <message>
      <source>Prediction classes are COCO's 91 ids, and the labels use its 80 indices</source>
      <translation>预测类别是 COCO 的 91 类 ID，标注使用其 80 类序号</translation>
    </message>
    <message>
      <source>Prediction classes count the label classes in alphabetical order</source>
      <translation>预测类别是标注类别按字母排序的序号</translation>
    </message>
    <message>
      <source>Prediction classes are in another order, and are joined to the labels that they overlap</source>
      <translation>预测类别的顺序不同，已按与其重叠的标注对应</translation>
    </message>
    <message>
      <source>--class-ids {rule} does not apply to {path}.</source>
      <translation>--class-ids {rule} 不适用于 {path}。</translation>
    </message>
    <message>
      <source>{rule}. No confident box overlaps a label to confirm it.</source>
      <translation>{rule}。没有高置信度的框与标注重叠，无法验证。</translation>
    </message>
    <message>
      <source>{rule}: {agree}% of confident boxes agree with a label, against {other}% for the next best.</source>
      <translation>{rule}：{agree}% 的高置信度框与标注吻合，次优方案为 {other}%。</translation>
    </message>
    <message>
      <source>{rule}: {agree}% of confident boxes agree with a label.</source>
      <translation>{rule}：{agree}% 的高置信度框与标注吻合。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/predictions/match_images.py</name>
    <message>
      <source>Each image_id is read as the COCO id.</source>
      <translation>image_id 按 COCO ID 读取。</translation>
    </message>
    <message>
      <source>Each image_id is read as a file name.</source>
      <translation>image_id 按文件名读取。</translation>
    </message>
    <message>
      <source>No prediction in {path} belongs to one image of this dataset: it names “{key}”, and the dataset has “{name}”. Check the dataset and --split.</source>
      <translation>{path} 中没有任何预测能唯一对应到此数据集的图像：其中写的是“{key}”，而数据集中是“{name}”。请检查数据集和 --split。</translation>
    </message>
    <message>
      <source>Predictions for images outside the dataset are left out: {n}, such as “{key}”.</source>
      <translation>所属图像不在数据集中的预测已略去：{n} 个，如“{key}”。</translation>
    </message>
    <message>
      <source>Predictions whose name fits several images are left out: {n}, such as “{key}”.</source>
      <translation>名称对应多张图像的预测已略去：{n} 个，如“{key}”。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/predictions/match_split.py</name>
    <message>
      <source>The predictions are of “{split}”: {agree}% of confident boxes land on its labels, against {other}% in “{usual}”.</source>
      <translation>这些预测属于“{split}”：{agree}% 的高置信度框落在其标注上，而在“{usual}”中为 {other}%。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/rewriting.py</name>
    <message>
      <source>{format} labels cannot be saved in place. Save a copy.</source>
      <translation>{format} 标注无法原位保存。请保存副本。</translation>
    </message>
    <message>
      <source>A new class could take an id that another split uses. List the existing classes in {path}, one to a line, then reload and save.</source>
      <translation>新类别可能占用其他划分已使用的编号。请在 {path} 中逐行列出现有类别，然后重新加载并保存。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/rows.py</name>
    <message>
      <source>{path}, line {line}: this row cannot be read as a class and a box.</source>
      <translation>{path} 第 {line} 行：无法读取为类别和框。</translation>
    </message>
    <message>
      <source>{path}, object {position}: it has no usable class and box.</source>
      <translation>{path} 第 {position} 个对象：没有可用的类别和框。</translation>
    </message>
    <message>
      <source>Shapes that have no box, such as points and lines, are left out: {n}.</source>
      <translation>点、线等没有框的形状已略去：{n} 个。</translation>
    </message>
    <message>
      <source>Ellipses and painted masks cannot be read yet, so predictions on them count as FP: {n}.</source>
      <translation>椭圆和涂抹的掩码目前还不能读取，落在其上的预测会计为 FP：{n} 个。</translation>
    </message>
    <message>
      <source>{path} is not a {format} file.</source>
      <translation>{path} 不是 {format} 文件。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/thresholds.py</name>
    <message>
      <source>{path} was written by a later release. Update reviewer.</source>
      <translation>{path} 由更新的版本写入。请升级 reviewer。</translation>
    </message>
    <message>
      <source>{path} names classes that are not scored here: {names}.</source>
      <translation>{path} 中的这些类别不在本次评分范围内：{names}。</translation>
    </message>
    <message>
      <source>{path} gives the class {name} two thresholds.</source>
      <translation>{path} 为类别 {name} 给出了两个阈值。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/union.py</name>
    <message>
      <source>{path} labels different photos in two splits. Open only one of them to edit it.</source>
      <translation>{path} 同时标注了两个划分中的不同照片。请只打开其中一个划分再编辑。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/formats/unsupported.py</name>
    <message>
      <source>{path} seems to hold {format}, and that cannot be read yet.</source>
      <translation>{path} 看起来是{format}，目前还不能读取。</translation>
    </message>
    <message>
      <source>KITTI's tracking rows</source>
      <translation>KITTI 的跟踪标注</translation>
    </message>
    <message>
      <source>VisDrone's video rows</source>
      <translation>VisDrone 的视频标注</translation>
    </message>
    <message>
      <source>ICDAR's text regions</source>
      <translation> ICDAR 格式的文本区域</translation>
    </message>
    <message>
      <source>a CSV table with no header, whose box does not follow the file name</source>
      <translation>没有表头、且框不紧跟文件名的 CSV 表格</translation>
    </message>
    <message>
      <source>VIA regions</source>
      <translation> VIA 区域</translation>
    </message>
    <message>
      <source>Supervisely labels</source>
      <translation> Supervisely 标注</translation>
    </message>
    <message>
      <source>DIOR-R's rotated boxes</source>
      <translation> DIOR-R 格式的旋转框</translation>
    </message>
    <message>
      <source>HRSC's rotated boxes</source>
      <translation> HRSC 的旋转框</translation>
    </message>
    <message>
      <source>Colabeler labels</source>
      <translation>精灵标注助手（Colabeler）的标注</translation>
    </message>
    <message>
      <source>JSON Lines</source>
      <translation> JSON Lines 文件</translation>
    </message>
    <message>
      <source>rotated-box results</source>
      <translation>旋转框结果</translation>
    </message>
    <message>
      <source>TFRecord examples</source>
      <translation> TFRecord 样本</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/app.py</name>
    <message>
      <source>Something went wrong inside reviewer. Your edits are safe. The details are in {path}.</source>
      <translation>reviewer 内部出错。您的修改没有丢失。详情见 {path}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/canvas/canvas.py</name>
    <message>
      <source>The photo and its boxes</source>
      <translation>图片及其框</translation>
    </message>
    <message>
      <source>Change a keypoint's visibility</source>
      <translation>更改关键点的可见性</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/canvas/gestures.py</name>
    <message>
      <source>Move or resize</source>
      <translation>移动或调整大小</translation>
    </message>
    <message>
      <source>Change the shape</source>
      <translation>修改形状</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/canvas/painting.py</name>
    <message>
      <source>TP</source>
      <translation>TP</translation>
    </message>
    <message>
      <source>FP</source>
      <translation>FP</translation>
    </message>
    <message>
      <source>FN</source>
      <translation>FN</translation>
    </message>
    <message>
      <source>ignored</source>
      <translation>忽略</translation>
    </message>
    <message>
      <source>low</source>
      <translation>低分</translation>
    </message>
    <message>
      <source>label: {name}</source>
      <translation>标注：{name}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/canvas/stage.py</name>
    <message>
      <source>No image passes the filter.</source>
      <translation>没有符合筛选条件的图像。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/canvas/tools.py</name>
    <message>
      <source>Drag a box around the object. Esc cancels.</source>
      <translation>拖动鼠标框住目标。按 Esc 取消。</translation>
    </message>
    <message>
      <source>Drag to add to the mask. {keys} change the size; Esc finishes.</source>
      <translation>拖动以扩大掩码。按 {keys} 调整大小，按 Esc 结束。</translation>
    </message>
    <message>
      <source>Drag to erase from the mask. {keys} change the size; Esc finishes.</source>
      <translation>拖动以擦除掩码。按 {keys} 调整大小，按 Esc 结束。</translation>
    </message>
    <message>
      <source>That shape has no area yet.</source>
      <translation>这个形状还没有面积。</translation>
    </message>
    <message>
      <source>Erase</source>
      <translation>橡皮擦</translation>
    </message>
    <message>
      <source>Brush</source>
      <translation>画笔</translation>
    </message>
    <message>
      <source>Nothing would be left of the mask. Press Del to delete the label.</source>
      <translation>这样会擦掉整个掩码。要删除该标注，请按 Del。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/context.py</name>
    <message>
      <source>Loading…</source>
      <translation>正在加载…</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/copy_command.py</name>
    <message>
      <source>It leaves out the unsaved edits.</source>
      <translation>它不包含未保存的修改。</translation>
    </message>
    <message>
      <source>It ignores the name filter.</source>
      <translation>它不按名称筛选。</translation>
    </message>
    <message>
      <source>It scores every class.</source>
      <translation>它会评估所有类别。</translation>
    </message>
    <message>
      <source>It runs the model on every image.</source>
      <translation>它会在所有图像上运行模型。</translation>
    </message>
    <message>
      <source>Command Prompt</source>
      <translation>命令提示符</translation>
    </message>
    <message>
      <source>Where will you paste the command?</source>
      <translation>您要把命令粘贴到哪里？</translation>
    </message>
    <message>
      <source>This run has no predictions for these images.</source>
      <translation>此预测结果不含这些图像的预测。</translation>
    </message>
    <message>
      <source>A command takes thresholds by class from a file. Export them first.</source>
      <translation>命令需要从文件读取各类别的阈值。请先导出阈值。</translation>
    </message>
    <message>
      <source>Command copied.</source>
      <translation>已复制命令。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/labelling.py</name>
    <message>
      <source>Add a label</source>
      <translation>添加标注</translation>
    </message>
    <message>
      <source>Comment</source>
      <translation>备注</translation>
    </message>
    <message>
      <source>No listed image without labels has a confident prediction.</source>
      <translation>列表中的无标注图像都没有高置信度的预测。</translation>
    </message>
    <message>
      <source>Type to search, or to name a new class</source>
      <translation>输入以搜索，或为新类别命名</translation>
    </message>
    <message>
      <source>Choose the class</source>
      <translation>选择类别</translation>
    </message>
    <message>
      <source>Press a digit or Ctrl+E to change the class.</source>
      <translation>按数字键或 Ctrl+E 更改类别。</translation>
    </message>
    <message>
      <source>Add the class “{name}”</source>
      <translation>添加类别“{name}”</translation>
    </message>
    <message>
      <source>Focus on a class</source>
      <translation>聚焦类别</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/loading.py</name>
    <message>
      <source>What is {name}?</source>
      <translation>{name} 是什么？</translation>
    </message>
    <message>
      <source>Add predictions</source>
      <translation>添加预测</translation>
    </message>
    <message>
      <source>A dataset to open</source>
      <translation>要打开的数据集</translation>
    </message>
    <message>
      <source>Predictions to add</source>
      <translation>要添加的预测</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/pixels.py</name>
    <message>
      <source>Photos like {image}</source>
      <translation>与 {image} 相似的图片</translation>
    </message>
    <message>
      <source>Like the selection in {image}</source>
      <translation>与 {image} 中所选目标相似</translation>
    </message>
    <message>
      <source>Search every split? The window then shows them all, so that what is found can be edited.</source>
      <translation>要在所有划分中查找吗？窗口随后会显示全部划分，以便编辑找到的内容。</translation>
    </message>
    <message>
      <source>This needs photos with labels of two classes or more, and scoring that heeds classes.</source>
      <translation>此功能需要图片、至少两个类别的标注，且评估时区分类别。</translation>
    </message>
    <message>
      <source>Crops are compared by {source}. An embedder is an ONNX model that gives features for an image. Without one, the live model's features are used, or else colour and gradients.</source>
      <translation>当前按{source}比较目标外观。嵌入模型是能为图像输出特征的 ONNX 模型。未指定时，使用当前所运行模型的特征；没有模型则使用颜色和梯度。</translation>
    </message>
    <message>
      <source>Looking at the photos…</source>
      <translation>正在分析图片…</translation>
    </message>
    <message>
      <source>Every split</source>
      <translation>所有划分</translation>
    </message>
    <message>
      <source>Only {splits}</source>
      <translation>仅 {splits}</translation>
    </message>
    <message>
      <source>Choose an embedder…</source>
      <translation>选择嵌入模型…</translation>
    </message>
    <message>
      <source>Use no embedder</source>
      <translation>不使用嵌入模型</translation>
    </message>
    <message>
      <source>Choose an embedder</source>
      <translation>选择嵌入模型</translation>
    </message>
    <message>
      <source>Choose the folder of unlabelled photos</source>
      <translation>选择未标注图片所在的文件夹</translation>
    </message>
    <message>
      <source>Choose the model</source>
      <translation>选择模型</translation>
    </message>
    <message>
      <source>Exported {path}</source>
      <translation>已导出 {path}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/registry.py</name>
    <message>
      <source>File</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Review</source>
      <translation>审查</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>View</source>
      <translation>视图</translation>
    </message>
    <message>
      <source>Help</source>
      <translation>帮助</translation>
    </message>
    <message>
      <source>Open…</source>
      <translation>打开…</translation>
    </message>
    <message>
      <source>Open the demo</source>
      <translation>打开示例</translation>
    </message>
    <message>
      <source>Change inputs and assumptions…</source>
      <translation>更改输入和假设…</translation>
    </message>
    <message>
      <source>Reload the labels</source>
      <translation>重新加载标注</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save a copy…</source>
      <translation>保存副本…</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>Merge a colleague's review…</source>
      <translation>合并同事的审查…</translation>
    </message>
    <message>
      <source>Copy as a command</source>
      <translation>复制为命令</translation>
    </message>
    <message>
      <source>Copy the picture</source>
      <translation>复制图片</translation>
    </message>
    <message>
      <source>Save the picture…</source>
      <translation>保存图片…</translation>
    </message>
    <message>
      <source>Close the review</source>
      <translation>关闭审查</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Draw a label</source>
      <translation>绘制标注</translation>
    </message>
    <message>
      <source>Draw a label with its shape</source>
      <translation>绘制带形状的标注</translation>
    </message>
    <message>
      <source>Add a polygon or the missing keypoints</source>
      <translation>添加多边形或缺少的关键点</translation>
    </message>
    <message>
      <source>Larger brush</source>
      <translation>增大画笔</translation>
    </message>
    <message>
      <source>Smaller brush</source>
      <translation>减小画笔</translation>
    </message>
    <message>
      <source>Fix the label from the model</source>
      <translation>按模型修正标注</translation>
    </message>
    <message>
      <source>Add the prediction as a label</source>
      <translation>将预测添加为标注</translation>
    </message>
    <message>
      <source>Add the prediction with another class…</source>
      <translation>以其他类别添加预测…</translation>
    </message>
    <message>
      <source>Choose the class…</source>
      <translation>选择类别…</translation>
    </message>
    <message>
      <source>Type the coordinates…</source>
      <translation>输入坐标…</translation>
    </message>
    <message>
      <source>Duplicate the label</source>
      <translation>复制标注</translation>
    </message>
    <message>
      <source>Copy to the next image</source>
      <translation>复制到下一张图像</translation>
    </message>
    <message>
      <source>Mark as crowd</source>
      <translation>标为群体</translation>
    </message>
    <message>
      <source>Mark as difficult</source>
      <translation>标为困难</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Select all boxes</source>
      <translation>全选框</translation>
    </message>
    <message>
      <source>Select nothing</source>
      <translation>取消选择</translation>
    </message>
    <message>
      <source>Start the labels from the model…</source>
      <translation>用模型预标注…</translation>
    </message>
    <message>
      <source>Restore the original labels</source>
      <translation>恢复原始标注</translation>
    </message>
    <message>
      <source>Previous image</source>
      <translation>上一张图像</translation>
    </message>
    <message>
      <source>Next image</source>
      <translation>下一张图像</translation>
    </message>
    <message>
      <source>Next error</source>
      <translation>下一个错误</translation>
    </message>
    <message>
      <source>Previous error</source>
      <translation>上一个错误</translation>
    </message>
    <message>
      <source>Mark the image reviewed</source>
      <translation>将图像标为已审查</translation>
    </message>
    <message>
      <source>Next unreviewed image</source>
      <translation>下一张未审查图像</translation>
    </message>
    <message>
      <source>Apply the suspect's fix</source>
      <translation>修正可疑标注</translation>
    </message>
    <message>
      <source>Apply the suspect's other fix</source>
      <translation>采用另一种修正</translation>
    </message>
    <message>
      <source>Dismiss the suspect</source>
      <translation>排除该可疑标注</translation>
    </message>
    <message>
      <source>Show the suspects as a grid</source>
      <translation>以网格显示可疑标注</translation>
    </message>
    <message>
      <source>Check the classes from the pixels</source>
      <translation>按外观检查类别</translation>
    </message>
    <message>
      <source>More like this</source>
      <translation>查找相似</translation>
    </message>
    <message>
      <source>Take the verdict back</source>
      <translation>撤回判定</translation>
    </message>
    <message>
      <source>Comment…</source>
      <translation>备注…</translation>
    </message>
    <message>
      <source>Tag the selection…</source>
      <translation>给所选内容加标签…</translation>
    </message>
    <message>
      <source>Tag the image…</source>
      <translation>给图像加标签…</translation>
    </message>
    <message>
      <source>Tag all listed images…</source>
      <translation>给列出的所有图像加标签…</translation>
    </message>
    <message>
      <source>Raise the IoU</source>
      <translation>提高 IoU</translation>
    </message>
    <message>
      <source>Lower the IoU</source>
      <translation>降低 IoU</translation>
    </message>
    <message>
      <source>Raise the confidence</source>
      <translation>提高置信度</translation>
    </message>
    <message>
      <source>Lower the confidence</source>
      <translation>降低置信度</translation>
    </message>
    <message>
      <source>Apply a thresholds file…</source>
      <translation>应用阈值文件…</translation>
    </message>
    <message>
      <source>Focus on a class…</source>
      <translation>聚焦类别…</translation>
    </message>
    <message>
      <source>Compare by the next shape</source>
      <translation>按下一种形状比较</translation>
    </message>
    <message>
      <source>Next split</source>
      <translation>下一个划分</translation>
    </message>
    <message>
      <source>All splits</source>
      <translation>全部划分</translation>
    </message>
    <message>
      <source>Protocol: why do tools disagree?…</source>
      <translation>协议：为何各工具结果不同？…</translation>
    </message>
    <message>
      <source>Run an ONNX model…</source>
      <translation>运行 ONNX 模型…</translation>
    </message>
    <message>
      <source>Model settings…</source>
      <translation>模型设置…</translation>
    </message>
    <message>
      <source>Run again with other settings…</source>
      <translation>用其他设置再运行一次…</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Resume</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Add a predictions file…</source>
      <translation>添加预测文件…</translation>
    </message>
    <message>
      <source>Add a predictions folder…</source>
      <translation>添加预测文件夹…</translation>
    </message>
    <message>
      <source>Rename this run…</source>
      <translation>重命名此预测结果…</translation>
    </message>
    <message>
      <source>Remove this run</source>
      <translation>移除此预测结果</translation>
    </message>
    <message>
      <source>Pick photos to label next…</source>
      <translation>挑选接下来要标注的图片…</translation>
    </message>
    <message>
      <source>Compare crops with…</source>
      <translation>比较外观所用的模型…</translation>
    </message>
    <message>
      <source>Fit the image</source>
      <translation>适应窗口</translation>
    </message>
    <message>
      <source>Zoom to the selection</source>
      <translation>缩放到所选</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>Zoom to each error</source>
      <translation>自动缩放到每个错误</translation>
    </message>
    <message>
      <source>Hide the boxes</source>
      <translation>隐藏框</translation>
    </message>
    <message>
      <source>Show captions</source>
      <translation>显示框上文字</translation>
    </message>
    <message>
      <source>Show the labels of TPs</source>
      <translation>显示 TP 的标注</translation>
    </message>
    <message>
      <source>Show true positives</source>
      <translation>显示正确检出（TP）</translation>
    </message>
    <message>
      <source>Show false positives</source>
      <translation>显示误检（FP）</translation>
    </message>
    <message>
      <source>Show false negatives</source>
      <translation>显示漏检（FN）</translation>
    </message>
    <message>
      <source>Brighter</source>
      <translation>调亮</translation>
    </message>
    <message>
      <source>Darker</source>
      <translation>调暗</translation>
    </message>
    <message>
      <source>More contrast</source>
      <translation>提高对比度</translation>
    </message>
    <message>
      <source>Less contrast</source>
      <translation>降低对比度</translation>
    </message>
    <message>
      <source>Next panel</source>
      <translation>下一个面板</translation>
    </message>
    <message>
      <source>Previous panel</source>
      <translation>上一个面板</translation>
    </message>
    <message>
      <source>Next tab</source>
      <translation>下一个选项卡</translation>
    </message>
    <message>
      <source>Previous tab</source>
      <translation>上一个选项卡</translation>
    </message>
    <message>
      <source>Sort, copy or save a panel</source>
      <translation>排序、复制或保存面板</translation>
    </message>
    <message>
      <source>Back to the photo</source>
      <translation>回到图片</translation>
    </message>
    <message>
      <source>Layout for cleaning labels</source>
      <translation>清理标注布局</translation>
    </message>
    <message>
      <source>Reset the layout</source>
      <translation>重置布局</translation>
    </message>
    <message>
      <source>Theme and language…</source>
      <translation>主题和语言…</translation>
    </message>
    <message>
      <source>Search the commands…</source>
      <translation>搜索命令…</translation>
    </message>
    <message>
      <source>Keyboard shortcuts</source>
      <translation>快捷键</translation>
    </message>
    <message>
      <source>Explain this</source>
      <translation>解释此项</translation>
    </message>
    <message>
      <source>About reviewer</source>
      <translation>关于 reviewer</translation>
    </message>
    <message>
      <source>Fix labels</source>
      <translation>修正标注</translation>
    </message>
    <message>
      <source>Fix ({key})</source>
      <translation>修正（{key}）</translation>
    </message>
    <message>
      <source>Other fix ({key})</source>
      <translation>另一种修正（{key}）</translation>
    </message>
    <message>
      <source>Dismiss ({key})</source>
      <translation>排除（{key}）</translation>
    </message>
    <message>
      <source>Clean labels</source>
      <translation>清理标注</translation>
    </message>
    <message>
      <source>Shapes</source>
      <translation>形状</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/runs.py</name>
    <message>
      <source>Choose a Python with Ultralytics…</source>
      <translation>选择装有 Ultralytics 的 Python…</translation>
    </message>
    <message>
      <source>Keep as a new run</source>
      <translation>另存为新的预测结果</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Run a model</source>
      <translation>运行模型</translation>
    </message>
    <message>
      <source>best class only</source>
      <translation>仅最高分类别</translation>
    </message>
    <message>
      <source>Apply a thresholds file</source>
      <translation>应用阈值文件</translation>
    </message>
    <message>
      <source>Exporting the model…</source>
      <translation>正在导出模型…</translation>
    </message>
    <message>
      <source>Rename this run</source>
      <translation>重命名此预测结果</translation>
    </message>
    <message>
      <source>Export with yolo</source>
      <translation>用 yolo 导出</translation>
    </message>
    <message>
      <source>The settings are the same, so no run is added.</source>
      <translation>设置相同，因此未添加预测结果。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/saving.py</name>
    <message>
      <source>Edited labels that are not in your label files yet: {count}. If you do not save them now, they will be here when you open this dataset again.</source>
      <translation>有 {count} 个已修改的标注尚未写入标注文件。即使现在不保存，下次打开此数据集时它们仍会保留。</translation>
    </message>
    <message>
      <source>{reason}

Reload now? Your unsaved edits are kept.</source>
      <translation>{reason}

现在重新加载吗？未保存的修改会保留。</translation>
    </message>
    <message>
      <source>These labels cannot be saved in place: their folder or their format is read-only.</source>
      <translation>这些标注无法原位保存：其文件夹或格式为只读。</translation>
    </message>
    <message>
      <source>Name the copy: a new folder, or a .json file for COCO</source>
      <translation>为副本命名：新文件夹，或 COCO 的 .json 文件</translation>
    </message>
    <message>
      <source>Saving…</source>
      <translation>正在保存…</translation>
    </message>
    <message>
      <source>Saved. Files written: {count}.</source>
      <translation>已保存。写入 {count} 个文件。</translation>
    </message>
    <message>
      <source>Saved a copy as {path}.</source>
      <translation>副本已保存为 {path}。</translation>
    </message>
    <message>
      <source>Keep for later</source>
      <translation>留待以后</translation>
    </message>
    <message>
      <source>Merge a colleague's review</source>
      <translation>合并同事的审查</translation>
    </message>
    <message>
      <source>Saving would change files outside the dataset or split that you opened:

{places}

A link, a list or the configuration leads there. Anything else that uses these files will get your edits too.</source>
      <translation>保存将更改您打开的数据集或划分之外的文件：

{places}

有链接、列表或配置指向那里。使用这些文件的其他数据集或程序也会得到您的修改。</translation>
    </message>
    <message>
      <source>Another program has changed these files: {names}.</source>
      <translation>其他程序更改了这些文件：{names}。</translation>
    </message>
    <message>
      <source>Reload</source>
      <translation>重新加载</translation>
    </message>
    <message>
      <source>Save there</source>
      <translation>保存到该位置</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/show_dialog.py</name>
    <message>
      <source>reviewer {version}

Find out why an object detector is wrong. MIT licence.
The Chinese translation is model-made.</source>
      <translation>reviewer {version}

找出目标检测器出错的原因。MIT 许可证。
中文翻译由模型生成。</translation>
    </message>
    <message>
      <source>Search the commands</source>
      <translation>搜索命令</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/tagging.py</name>
    <message>
      <source>Tag {count} images</source>
      <translation>给 {count} 张图像加标签</translation>
    </message>
    <message>
      <source>Tag the selected boxes: {count}</source>
      <translation>给所选的 {count} 个框加标签</translation>
    </message>
    <message>
      <source>Remove it</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Type to search, or to name a new tag</source>
      <translation>输入以搜索，或命名新标签</translation>
    </message>
    <message>
      <source>Tag {name}</source>
      <translation>给 {name} 加标签</translation>
    </message>
    <message>
      <source>Some have it</source>
      <translation>部分已有</translation>
    </message>
    <message>
      <source>New tag “{name}”</source>
      <translation>新标签“{name}”</translation>
    </message>
    <message>
      <source>Add the tag “{tag}”</source>
      <translation>添加标签“{tag}”</translation>
    </message>
    <message>
      <source>Remove the tag “{tag}”</source>
      <translation>移除标签“{tag}”</translation>
    </message>
    <message>
      <source>Done: {fix}. Ctrl+Z takes it back.</source>
      <translation>已完成：{fix}。按 Ctrl+Z 可撤销。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/commands/unpacking.py</name>
    <message>
      <source>Simplified Chinese</source>
      <translation>简体中文</translation>
    </message>
    <message>
      <source>Traditional Chinese</source>
      <translation>繁体中文</translation>
    </message>
    <message>
      <source>Japanese</source>
      <translation>日语</translation>
    </message>
    <message>
      <source>Korean</source>
      <translation>韩语</translation>
    </message>
    <message>
      <source>Russian</source>
      <translation>俄语</translation>
    </message>
    <message>
      <source>Western</source>
      <translation>西欧语言</translation>
    </message>
    <message>
      <source>{name} is a video. Extract its frames as photos, and open those?</source>
      <translation>{name} 是视频。要把它的帧提取为图片并打开吗？</translation>
    </message>
    <message>
      <source>Where to make the folder “{name}”</source>
      <translation>在何处创建文件夹“{name}”</translation>
    </message>
    <message>
      <source>One a second ({count})</source>
      <translation>每秒 1 帧（{count}）</translation>
    </message>
    <message>
      <source>Five a second ({count})</source>
      <translation>每秒 5 帧（{count}）</translation>
    </message>
    <message>
      <source>Every frame ({count})</source>
      <translation>每一帧（{count}）</translation>
    </message>
    <message>
      <source>Extracting frames…</source>
      <translation>正在提取帧…</translation>
    </message>
    <message>
      <source>Unpacking…</source>
      <translation>正在解压…</translation>
    </message>
    <message>
      <source>{reason}

In which language was the Windows that made it?</source>
      <translation>{reason}

制作它的 Windows 使用哪种语言？</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/appearance.py</name>
    <message>
      <source>A new language shows after a restart. The Chinese translation is model-made.</source>
      <translation>新语言在重启后生效。中文翻译由模型生成。</translation>
    </message>
    <message>
      <source>Theme and language</source>
      <translation>主题和语言</translation>
    </message>
    <message>
      <source>Theme</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Follow the system</source>
      <translation>跟随系统</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/conflicts.py</name>
    <message>
      <source>Another program has changed these label files, and you have unsaved edits to them. Choose the version of each that stays. The other is kept in {folder}.</source>
      <translation>其他程序更改了这些标注文件，而您对它们有未保存的修改。请为每个文件选择要保留的版本。另一版本将存入 {folder}。</translation>
    </message>
    <message>
      <source>Edits merged: {edits}. Verdicts merged: {verdicts}. Already the same: {already}.</source>
      <translation>已合并修改：{edits}。已合并判定：{verdicts}。原本相同：{already}。</translation>
    </message>
    <message>
      <source>These labels were edited in two ways, with different classes merged or hidden. “Mine” is the edit in use, and “Theirs” the other. Choose the one that stays.</source>
      <translation>这些标注在合并或隐藏不同类别时被改成了两个版本。“我的”是当前采用的修改，“对方的”是另一个。请选择要保留的版本。</translation>
    </message>
    <message>
      <source>You disagree on these. Choose the version of each that stays.</source>
      <translation>双方在以下各项上不一致。请逐项选择要保留的版本。</translation>
    </message>
    <message>
      <source>No label</source>
      <translation>无标注</translation>
    </message>
    <message>
      <source>Save mine (unsaved edits: {count})</source>
      <translation>保存我的（未保存的修改：{count}）</translation>
    </message>
    <message>
      <source>Tags merged: {count}.</source>
      <translation>已合并标签：{count}。</translation>
    </message>
    <message>
      <source>Left out: {count}.</source>
      <translation>已略去：{count}。</translation>
    </message>
    <message>
      <source>{width} × {height} at {x}, {y}</source>
      <translation>{width} × {height}，位于 {x}, {y}</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>预览</translation>
    </message>
    <message>
      <source>Apply</source>
      <translation>应用</translation>
    </message>
    <message>
      <source>Decide later</source>
      <translation>稍后决定</translation>
    </message>
    <message>
      <source>All mine</source>
      <translation>全用我的</translation>
    </message>
    <message>
      <source>All theirs</source>
      <translation>全用对方的</translation>
    </message>
    <message>
      <source>Reload theirs</source>
      <translation>加载对方的</translation>
    </message>
    <message>
      <source>Leave it deleted</source>
      <translation>保持删除</translation>
    </message>
    <message>
      <source>Files changed on disk</source>
      <translation>磁盘上的文件已更改</translation>
    </message>
    <message>
      <source>Merge conflicts</source>
      <translation>合并冲突</translation>
    </message>
    <message>
      <source>Image</source>
      <translation>图像</translation>
    </message>
    <message>
      <source>crowd</source>
      <translation>群体</translation>
    </message>
    <message>
      <source>difficult</source>
      <translation>困难</translation>
    </message>
    <message>
      <source>Mine: solid</source>
      <translation>我的：实线</translation>
    </message>
    <message>
      <source>Theirs: dashed</source>
      <translation>对方的：虚线</translation>
    </message>
    <message>
      <source>Mine</source>
      <translation>我的</translation>
    </message>
    <message>
      <source>Theirs</source>
      <translation>对方的</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/coordinates.py</name>
    <message>
      <source>Left</source>
      <translation>左</translation>
    </message>
    <message>
      <source>Top</source>
      <translation>上</translation>
    </message>
    <message>
      <source>Width</source>
      <translation>宽</translation>
    </message>
    <message>
      <source>Height</source>
      <translation>高</translation>
    </message>
    <message>
      <source>Centre x</source>
      <translation>中心 x</translation>
    </message>
    <message>
      <source>Centre y</source>
      <translation>中心 y</translation>
    </message>
    <message>
      <source>Angle, clockwise</source>
      <translation>角度（顺时针）</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/export/choices.py</name>
    <message>
      <source>Reports</source>
      <translation>报告</translation>
    </message>
    <message>
      <source>Pictures</source>
      <translation>图片</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>YOLO leaves out crowds, and difficult labels become ordinary ones.</source>
      <translation>YOLO 会略去群体标注，困难标注会转为普通标注。</translation>
    </message>
    <message>
      <source>COCO marks difficult labels with a flag that pycocotools does not heed.</source>
      <translation>COCO 会给困难标注加上标记，但 pycocotools 不理会该标记。</translation>
    </message>
    <message>
      <source>Pascal VOC cannot mark crowds, so they become difficult labels.</source>
      <translation>Pascal VOC 无法标记群体，群体标注会转为困难标注。</translation>
    </message>
    <message>
      <source>Only boxes are exported: no polygons, masks or keypoints.</source>
      <translation>只导出框，不含多边形、掩码或关键点。</translation>
    </message>
    <message>
      <source>Web page</source>
      <translation>网页</translation>
    </message>
    <message>
      <source>One HTML file with the findings, tables, curves and pictures of the errors. It opens in any browser, offline, and prints to PDF.</source>
      <translation>单个 HTML 文件，包含发现、表格、曲线和错误图片。可用任意浏览器离线打开，也可打印为 PDF。</translation>
    </message>
    <message>
      <source>Excel workbook</source>
      <translation>Excel 工作簿</translation>
    </message>
    <message>
      <source>Sheets of the summary, the classes, the images, every error and every label change.</source>
      <translation>包含摘要、类别、图像、全部错误和全部标注更改的工作表。</translation>
    </message>
    <message>
      <source>CSV</source>
      <translation>CSV</translation>
    </message>
    <message>
      <source>One row for each error, with its cause, its boxes and your verdict.</source>
      <translation>每个错误一行，含其原因、框和您的判定。</translation>
    </message>
    <message>
      <source>Markdown</source>
      <translation>Markdown</translation>
    </message>
    <message>
      <source>The main figures and findings, short enough for a pull request.</source>
      <translation>主要指标和发现，篇幅简短，适合贴入 Pull Request。</translation>
    </message>
    <message>
      <source>Annotated photos</source>
      <translation>带框图片</translation>
    </message>
    <message>
      <source>Each photo at its full size, with its TPs, FPs and FNs drawn.</source>
      <translation>原尺寸的图片，画有 TP、FP 和 FN。</translation>
    </message>
    <message>
      <source>Crops of the errors</source>
      <translation>错误裁剪图</translation>
    </message>
    <message>
      <source>A close-up of each error, in folders by class and cause.</source>
      <translation>每个错误的特写，按类别和原因分文件夹存放。</translation>
    </message>
    <message>
      <source>Dataset to relabel</source>
      <translation>待重标数据集</translation>
    </message>
    <message>
      <source>Copies of the photos with all their labels, edits included, for a labelling tool.</source>
      <translation>图片副本及其全部标注（含修改），供标注工具使用。</translation>
    </message>
    <message>
      <source>The labels as they are now, in a format of your choice. Your own files stay as they are.</source>
      <translation>当前的标注，格式任选。您的原文件保持不变。</translation>
    </message>
    <message>
      <source>Predictions</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>The run's boxes at any confidence, to open again without running the model.</source>
      <translation>预测结果中所有置信度的框，以后无需运行模型即可打开。</translation>
    </message>
    <message>
      <source>Review file</source>
      <translation>审查文件</translation>
    </message>
    <message>
      <source>All your edits and verdicts in one small file, for a colleague to merge into their review.</source>
      <translation>将您的全部修改和判定存为一个小文件，供同事合并到其审查中。</translation>
    </message>
    <message>
      <source>JSON</source>
      <translation>JSON</translation>
    </message>
    <message>
      <source>Every figure and every error, for scripts.</source>
      <translation>全部指标和全部错误，供脚本使用。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/export/dialog.py</name>
    <message>
      <source>What to export</source>
      <translation>导出内容</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>{name} already exists. Replace it?</source>
      <translation>{name} 已存在。要替换吗？</translation>
    </message>
    <message>
      <source>Writing {name}…</source>
      <translation>正在写入 {name}…</translation>
    </message>
    <message>
      <source>Cancelled. Nothing was written.</source>
      <translation>已取消。未写入任何内容。</translation>
    </message>
    <message>
      <source>This needs predictions. Open some, or run a model.</source>
      <translation>此项需要预测。请打开预测或运行模型。</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/export/form.py</name>
    <message>
      <source>Everything: {count} images</source>
      <translation>全部：{count} 张图像</translation>
    </message>
    <message>
      <source>The current filter (none is set)</source>
      <translation>当前筛选（未设置）</translation>
    </message>
    <message>
      <source>Open when done</source>
      <translation>完成后打开</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>格式</translation>
    </message>
    <message>
      <source>Covers</source>
      <translation>范围</translation>
    </message>
    <message>
      <source>Message</source>
      <translation>留言</translation>
    </message>
    <message>
      <source>Browse…</source>
      <translation>浏览…</translation>
    </message>
    <message>
      <source>Optional: your conclusions, to stand at the top</source>
      <translation>可选：您的结论，将显示在报告开头</translation>
    </message>
    <message>
      <source>Say where to save it.</source>
      <translation>请指定保存位置。</translation>
    </message>
    <message>
      <source>Name holds “{text}”</source>
      <translation>名称包含“{text}”</translation>
    </message>
    <message>
      <source>Chosen images</source>
      <translation>所选图像</translation>
    </message>
    <message>
      <source>New folder</source>
      <translation>新文件夹</translation>
    </message>
    <message>
      <source>The current filter: {count} images</source>
      <translation>当前筛选：{count} 张图像</translation>
    </message>
    <message>
      <source>Choose where the new folder goes</source>
      <translation>选择新文件夹的位置</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/model/classes.py</name>
    <message>
      <source>Model class</source>
      <translation>模型类别</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Left out</source>
      <translation>不使用</translation>
    </message>
    <message>
      <source>Not in the dataset</source>
      <translation>数据集中没有</translation>
    </message>
    <message>
      <source>Dataset class</source>
      <translation>数据集类别</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/model/dialog.py</name>
    <message>
      <source>The model's class names</source>
      <translation>模型的类别名称</translation>
    </message>
    <message>
      <source>Classes ({joined} of {count} joined)</source>
      <translation>类别（已对应 {joined}/{count}）</translation>
    </message>
    <message>
      <source>Predictions from confidence {least} (solid): {boxes}  ·  Labels (dotted): {labels}  ·  {ms} ms on {device}</source>
      <translation>置信度 ≥ {least} 的预测（实线）：{boxes}  ·  标注（点线）：{labels}  ·  {device} 耗时 {ms} ms</translation>
    </message>
    <message>
      <source>Model: {name}</source>
      <translation>模型：{name}</translation>
    </message>
    <message>
      <source>Run the model</source>
      <translation>运行模型</translation>
    </message>
    <message>
      <source>Opening the model…</source>
      <translation>正在打开模型…</translation>
    </message>
    <message>
      <source>Running the model…</source>
      <translation>正在运行模型…</translation>
    </message>
    <message>
      <source>This model's outputs can be read in several ways. Choose a layout on the right: with the correct one, the boxes fit the objects.</source>
      <translation>此模型的输出有多种读法。请在右侧选择输出布局：选对时，框会贴合目标。</translation>
    </message>
    <message>
      <source>Click a class, or press F2, to change it.</source>
      <translation>单击类别或按 F2 即可更改。</translation>
    </message>
    <message>
      <source>Load the model's names…</source>
      <translation>加载模型类别名称…</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/model/form.py</name>
    <message>
      <source>{size}, fixed by the model</source>
      <translation>{size}，由模型固定</translation>
    </message>
    <message>
      <source>Choose one…</source>
      <translation>请选择…</translation>
    </message>
    <message>
      <source>Automatic: {value}</source>
      <translation>自动：{value}</translation>
    </message>
    <message>
      <source>Layout</source>
      <translation>输出布局</translation>
    </message>
    <message>
      <source>How the model's outputs are read.</source>
      <translation>模型输出的读取方式。</translation>
    </message>
    <message>
      <source>Anchors</source>
      <translation>锚框</translation>
    </message>
    <message>
      <source>Widths and heights from the model's training, smallest first.</source>
      <translation>模型训练时使用的宽和高，从小到大排列。</translation>
    </message>
    <message>
      <source>Input size</source>
      <translation>输入尺寸</translation>
    </message>
    <message>
      <source>Width and height, such as 640 or 1280×736.</source>
      <translation>宽和高，如 640 或 1280×736。</translation>
    </message>
    <message>
      <source>Colour order</source>
      <translation>通道顺序</translation>
    </message>
    <message>
      <source>The order of the channels that the model was trained on.</source>
      <translation>模型训练时的颜色通道顺序。</translation>
    </message>
    <message>
      <source>Scaling</source>
      <translation>归一化</translation>
    </message>
    <message>
      <source>The range of the input's values.</source>
      <translation>输入值的范围。</translation>
    </message>
    <message>
      <source>Padding</source>
      <translation>填充方式</translation>
    </message>
    <message>
      <source>How a photo is fitted to the input.</source>
      <translation>图片如何适配输入尺寸。</translation>
    </message>
    <message>
      <source>Tiles</source>
      <translation>切片</translation>
    </message>
    <message>
      <source>The side of the tiles that a large photo is cut into, in pixels.</source>
      <translation>大图被切成的切片的边长，单位为像素。</translation>
    </message>
    <message>
      <source>Boxes</source>
      <translation>框</translation>
    </message>
    <message>
      <source>Preset</source>
      <translation>预设</translation>
    </message>
    <message>
      <source>Evaluation lets a box count for several classes. Applications do not.</source>
      <translation>评估时一个框可计入多个类别，实际应用中则不会。</translation>
    </message>
    <message>
      <source>Min. confidence</source>
      <translation>最低置信度</translation>
    </message>
    <message>
      <source>Boxes under this are dropped. Raising it lowers AP.</source>
      <translation>低于此值的框会被丢弃。调高会降低 AP。</translation>
    </message>
    <message>
      <source>NMS IoU</source>
      <translation>NMS IoU</translation>
    </message>
    <message>
      <source>Boxes that overlap more are merged. It is not the matching IoU.</source>
      <translation>重叠超过此值的框会被合并。它不是匹配用的 IoU。</translation>
    </message>
    <message>
      <source>Boxes per image</source>
      <translation>每图框数</translation>
    </message>
    <message>
      <source>The most that are kept, best first.</source>
      <translation>最多保留的框数，高分优先。</translation>
    </message>
    <message>
      <source>Running</source>
      <translation>运行</translation>
    </message>
    <message>
      <source>The command reviewer doctor says which devices work.</source>
      <translation>命令 reviewer doctor 会列出可用的设备。</translation>
    </message>
    <message>
      <source>Batch</source>
      <translation>批大小</translation>
    </message>
    <message>
      <source>Images per run. It is lowered if memory runs out.</source>
      <translation>每次推理的图像数。内存不足时会自动调低。</translation>
    </message>
    <message>
      <source>Arithmetic</source>
      <translation>计算精度</translation>
    </message>
    <message>
      <source>Half precision is meant for a GPU, and moves boxes slightly.</source>
      <translation>半精度适用于 GPU，会使框略有偏移。</translation>
    </message>
    <message>
      <source>Evaluation: every likely class</source>
      <translation>评估：所有可能的类别</translation>
    </message>
    <message>
      <source>Deployment: best class only</source>
      <translation>部署：仅最高分类别</translation>
    </message>
    <message>
      <source>As exported</source>
      <translation>与导出时相同</translation>
    </message>
    <message>
      <source>Half (float16)</source>
      <translation>半精度 (float16)</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/open/classes.py</name>
    <message>
      <source>Counts as</source>
      <translation>计为</translation>
    </message>
    <message>
      <source>Itself</source>
      <translation>自身</translation>
    </message>
    <message>
      <source>Not in the labels</source>
      <translation>标注中没有</translation>
    </message>
    <message>
      <source>Hidden</source>
      <translation>已隐藏</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/open/dialog.py</name>
    <message>
      <source>Dotted: labels. Solid: {run}, from confidence {least}.</source>
      <translation>点线：标注。实线：{run}，置信度 ≥ {least}。</translation>
    </message>
    <message>
      <source>Untick a class to hide it, or click its last column (F2) to count it as another. This changes only the view: files, edits and verdicts stay as they are.</source>
      <translation>取消勾选可隐藏类别，单击最后一列（F2）可将其计为另一类别。这只改变显示方式：文件、修改和判定都保持不变。</translation>
    </message>
    <message>
      <source>Open a dataset</source>
      <translation>打开数据集</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Name the predictions' classes…</source>
      <translation>指定预测的类别名称…</translation>
    </message>
    <message>
      <source>Reading</source>
      <translation>正在读取</translation>
    </message>
    <message>
      <source>Nothing can be shown yet. See the findings.</source>
      <translation>暂无可显示的内容。请查看“发现”。</translation>
    </message>
    <message>
      <source>Findings</source>
      <translation>发现</translation>
    </message>
    <message>
      <source>A photo with its boxes appears here.</source>
      <translation>此处将显示图片及其框。</translation>
    </message>
    <message>
      <source>Choose a dataset above. What is found and assumed is listed here.</source>
      <translation>请在上方选择数据集。此处将列出找到的内容和所作的假设。</translation>
    </message>
    <message>
      <source>The boxes are the labels.</source>
      <translation>图中的框为标注。</translation>
    </message>
    <message>
      <source>The predictions' class names</source>
      <translation>预测的类别名称</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/open/fields.py</name>
    <message>
      <source>Predictions (*.json *.csv *.tsv *.txt *.xml *.odgt)</source>
      <translation>预测 (*.json *.csv *.tsv *.txt *.xml *.odgt)</translation>
    </message>
    <message>
      <source>Datasets (*.yaml *.yml *.data *.json *.xml *.csv *.tsv *.txt *.ndjson *.odgt)</source>
      <translation>数据集 (*.yaml *.yml *.data *.json *.xml *.csv *.tsv *.txt *.ndjson *.odgt)</translation>
    </message>
    <message>
      <source>Remove the selected predictions</source>
      <translation>移除所选预测</translation>
    </message>
    <message>
      <source>Add a folder of predictions…</source>
      <translation>添加预测文件夹…</translation>
    </message>
    <message>
      <source>Add a file of predictions…</source>
      <translation>添加预测文件…</translation>
    </message>
    <message>
      <source>A folder, a data.yaml or a label file</source>
      <translation>文件夹、data.yaml 或标注文件</translation>
    </message>
    <message>
      <source>Found automatically</source>
      <translation>自动查找</translation>
    </message>
    <message>
      <source>Dataset</source>
      <translation>数据集</translation>
    </message>
    <message>
      <source>Class names</source>
      <translation>类别名称</translation>
    </message>
    <message>
      <source>Optional: a model to run, or its training folder</source>
      <translation>可选：要运行的模型，或其训练文件夹</translation>
    </message>
    <message>
      <source>Optional: click to add a JSON or CSV file</source>
      <translation>可选：单击以添加 JSON 或 CSV 文件</translation>
    </message>
    <message>
      <source>Encoding</source>
      <translation>编码</translation>
    </message>
    <message>
      <source>Automatic: {split}</source>
      <translation>自动：{split}</translation>
    </message>
    <message>
      <source>Choose a file…</source>
      <translation>选择文件…</translation>
    </message>
    <message>
      <source>Choose a folder…</source>
      <translation>选择文件夹…</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/open/findings.py</name>
    <message>
      <source>Label format</source>
      <translation>标注格式</translation>
    </message>
    <message>
      <source>A label's numbers</source>
      <translation>标注的坐标格式</translation>
    </message>
    <message>
      <source>A prediction's numbers</source>
      <translation>预测的坐标格式</translation>
    </message>
    <message>
      <source>Units</source>
      <translation>单位</translation>
    </message>
    <message>
      <source>Frame</source>
      <translation>坐标系</translation>
    </message>
    <message>
      <source>Score</source>
      <translation>分数</translation>
    </message>
    <message>
      <source>Class column</source>
      <translation>类别列</translation>
    </message>
    <message>
      <source>Image ids</source>
      <translation>图像 ID</translation>
    </message>
    <message>
      <source>COCO ids</source>
      <translation>COCO ID</translation>
    </message>
    <message>
      <source>File names</source>
      <translation>文件名</translation>
    </message>
    <message>
      <source>{name} can be read in several ways, and the data cannot decide. Which is right?</source>
      <translation>{name} 有多种读法，无法根据数据判断。哪一种是对的？</translation>
    </message>
    <message>
      <source>{format}. Images: {images}. Labels: {labels}. Classes: {classes}.</source>
      <translation>{format}。图像：{images}。标注：{labels}。类别：{classes}。</translation>
    </message>
    <message>
      <source>Predictions: {n}.</source>
      <translation>预测：{n}。</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>选择…</translation>
    </message>
    <message>
      <source>{title}: {value}</source>
      <translation>{title}：{value}</translation>
    </message>
    <message>
      <source>{name} looks like predictions.</source>
      <translation>{name} 看起来是预测结果。</translation>
    </message>
    <message>
      <source>You chose this for {name}.</source>
      <translation>这是您为 {name} 所作的选择。</translation>
    </message>
    <message>
      <source>Score only the covered images</source>
      <translation>只评估已覆盖的图像</translation>
    </message>
    <message>
      <source>Score all images</source>
      <translation>评估全部图像</translation>
    </message>
    <message>
      <source>Add them</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>显示</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/pick.py</name>
    <message>
      <source>From the model's uncertainty, rare classes and likeness to the errors marked “model wrong”.</source>
      <translation>依据模型的不确定性、稀有类别，以及与标为“模型错误”的错误的相似程度。</translation>
    </message>
    <message>
      <source>Pick photos to label next</source>
      <translation>挑选接下来要标注的图片</translation>
    </message>
    <message>
      <source>How many</source>
      <translation>数量</translation>
    </message>
    <message>
      <source>Leave out (Del)</source>
      <translation>不选这张 (Del)</translation>
    </message>
    <message>
      <source>Running the model on {folder}, and looking for copies…</source>
      <translation>正在对 {folder} 运行模型并查找副本…</translation>
    </message>
    <message>
      <source>Copies of the photos are exported, with the model's labels to correct.</source>
      <translation>将导出图片的副本，并附上待修正的模型预标注。</translation>
    </message>
    <message>
      <source>Photos to label next</source>
      <translation>接下来要标注的图片</translation>
    </message>
    <message>
      <source>Name the new folder</source>
      <translation>为新文件夹命名</translation>
    </message>
    <message>
      <source>Priority</source>
      <translation>优先级</translation>
    </message>
    <message>
      <source>No photo is left to pick.</source>
      <translation>已没有可挑选的图片。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/picker.py</name>
    <message>
      <source>Type to search</source>
      <translation>输入以搜索</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/preview.py</name>
    <message>
      <source>Class names (*.txt *.names *.yaml *.yml)</source>
      <translation>类别名称 (*.txt *.names *.yaml *.yml)</translation>
    </message>
    <message>
      <source>Next photo</source>
      <translation>下一张图片</translation>
    </message>
    <message>
      <source>Restore defaults</source>
      <translation>恢复默认</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/protocols.py</name>
    <message>
      <source>Predictions per image and class that count towards AP. 0 means no cap.</source>
      <translation>每张图像每个类别计入 AP 的预测数。0 表示不限。</translation>
    </message>
    <message>
      <source>mAP50 goes from {before} under {source} to {after} under {target}.</source>
      <translation>mAP50 从 {source} 下的 {before} 变为 {target} 下的 {after}。</translation>
    </message>
    <message>
      <source>Why do tools disagree?</source>
      <translation>为何各工具结果不同？</translation>
    </message>
    <message>
      <source>Start from</source>
      <translation>起始协议</translation>
    </message>
    <message>
      <source>Cap</source>
      <translation>上限</translation>
    </message>
    <message>
      <source>Class-blind</source>
      <translation>不区分类别</translation>
    </message>
    <message>
      <source>Match boxes whatever their classes.</source>
      <translation>匹配框时不考虑类别。</translation>
    </message>
    <message>
      <source>Beta of F-beta</source>
      <translation>F-beta 的 β</translation>
    </message>
    <message>
      <source>Each protocol, by {shape}</source>
      <translation>各协议下的结果，按{shape}比较</translation>
    </message>
    <message>
      <source>Scoring under each protocol…</source>
      <translation>正在按各协议评估…</translation>
    </message>
    <message>
      <source>Add predictions or run a model, from the Model menu.</source>
      <translation>请从“模型”菜单添加预测或运行模型。</translation>
    </message>
    <message>
      <source>One rule at a time, starting from</source>
      <translation>逐条规则对比，起始协议</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/dialogs/shortcuts.py</name>
    <message>
      <source>Give the selection one of the first ten classes</source>
      <translation>将所选标注设为前十个类别之一</translation>
    </message>
    <message>
      <source>Nudge by a pixel; Shift by ten; Alt resizes</source>
      <translation>微移 1 像素；按住 Shift 移 10 像素；按住 Alt 调整大小</translation>
    </message>
    <message>
      <source>Pan</source>
      <translation>平移</translation>
    </message>
    <message>
      <source>Click again</source>
      <translation>再次单击</translation>
    </message>
    <message>
      <source>Select the next box under the mouse</source>
      <translation>选择鼠标下的下一个框</translation>
    </message>
    <message>
      <source>Ctrl+click, Shift+drag</source>
      <translation>Ctrl+单击、Shift+拖动</translation>
    </message>
    <message>
      <source>Select several boxes</source>
      <translation>选择多个框</translation>
    </message>
    <message>
      <source>Wheel, drag</source>
      <translation>滚轮、拖动</translation>
    </message>
    <message>
      <source>Zoom and pan; dragging a selected label moves it</source>
      <translation>缩放和平移；拖动已选标注可移动它</translation>
    </message>
    <message>
      <source>Drag an edge</source>
      <translation>拖动边</translation>
    </message>
    <message>
      <source>Add a vertex</source>
      <translation>添加顶点</translation>
    </message>
    <message>
      <source>Ctrl+click</source>
      <translation>Ctrl+单击</translation>
    </message>
    <message>
      <source>Remove a vertex or keypoint</source>
      <translation>移除顶点或关键点</translation>
    </message>
    <message>
      <source>Double-click</source>
      <translation>双击</translation>
    </message>
    <message>
      <source>Keypoint occluded or visible</source>
      <translation>切换关键点的遮挡与可见</translation>
    </message>
    <message>
      <source>Other keys, and the mouse</source>
      <translation>其他按键与鼠标</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/gallery/alike_listing.py</name>
    <message>
      <source>The likest in other photos: {figures}.</source>
      <translation>其他图片中的最高相似度：{figures}。</translation>
    </message>
    <message>
      <source>Compared by {source}.</source>
      <translation>比较依据：{source}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/gallery/alike_tiles.py</name>
    <message>
      <source>Similarity {value} in {image}.</source>
      <translation>相似度 {value}，位于 {image}。</translation>
    </message>
    <message>
      <source>Labels: {count}</source>
      <translation>标注：{count}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/gallery/grid.py</name>
    <message>
      <source>Gallery</source>
      <translation>图库</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/gallery/listing.py</name>
    <message>
      <source>Most confident first</source>
      <translation>置信度从高到低</translation>
    </message>
    <message>
      <source>Least confident first</source>
      <translation>置信度从低到高</translation>
    </message>
    <message>
      <source>Largest first</source>
      <translation>从大到小</translation>
    </message>
    <message>
      <source>Smallest first</source>
      <translation>从小到大</translation>
    </message>
    <message>
      <source>Highest IoU first</source>
      <translation>IoU 从高到低</translation>
    </message>
    <message>
      <source>Lowest IoU first</source>
      <translation>IoU 从低到高</translation>
    </message>
    <message>
      <source>By image</source>
      <translation>按图像</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/gallery/panel.py</name>
    <message>
      <source>Sort</source>
      <translation>排序</translation>
    </message>
    <message>
      <source>Tile size</source>
      <translation>缩略图大小</translation>
    </message>
    <message>
      <source>Show all errors</source>
      <translation>显示全部错误</translation>
    </message>
    <message>
      <source>There is nothing here at this IoU and confidence.</source>
      <translation>在当前 IoU 和置信度下，这里没有内容。</translation>
    </message>
    <message>
      <source>There is nothing to compare with here.</source>
      <translation>这里没有可比较的内容。</translation>
    </message>
    <message>
      <source>Weighing the labels…</source>
      <translation>正在检查标注…</translation>
    </message>
    <message>
      <source>No suspects are left here.</source>
      <translation>这里已没有可疑标注。</translation>
    </message>
    <message>
      <source>{chosen} of {total} selected</source>
      <translation>已选 {chosen}/{total}</translation>
    </message>
    <message>
      <source>Shift+PgDown selects a page, and Ctrl+click leaves a tile out. Y applies the green fixes, and K keeps the labels.</source>
      <translation>Shift+PgDown 选择一页，Ctrl+单击去掉一项。按 Y 应用绿色的修正，按 K 保留原标注。</translation>
    </message>
    <message>
      <source>Select tiles to give a verdict or fix their labels. Enter opens the image.</source>
      <translation>选择缩略图以作出判定或修正标注。按 Enter 打开图像。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/gallery/tile.py</name>
    <message>
      <source>2 fixes</source>
      <translation>2 种修正</translation>
    </message>
    <message>
      <source>Move</source>
      <translation>移动</translation>
    </message>
    <message>
      <source>Redraw</source>
      <translation>重绘</translation>
    </message>
    <message>
      <source>Edit by hand</source>
      <translation>手动编辑</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/boxes.py</name>
    <message>
      <source>Boxes in this image</source>
      <translation>此图像中的框</translation>
    </message>
    <message>
      <source>No boxes here. Press W to draw a label.</source>
      <translation>这里没有框。按 W 绘制标注。</translation>
    </message>
    <message>
      <source>Why</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>Status</source>
      <translation>状态</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/changes.py</name>
    <message>
      <source>Select a change to see it before and after.</source>
      <translation>选择一项更改，查看前后对比。</translation>
    </message>
    <message>
      <source>Revert this change</source>
      <translation>还原此更改</translation>
    </message>
    <message>
      <source>Before: dashed. After: solid.</source>
      <translation>虚线为修改前，实线为修改后。</translation>
    </message>
    <message>
      <source>No label has been edited. Select an error and press M to fix it.</source>
      <translation>尚未修改任何标注。选择一个错误，按 M 即可修正。</translation>
    </message>
    <message>
      <source>Before: {label}</source>
      <translation>修改前：{label}</translation>
    </message>
    <message>
      <source>After: {label}</source>
      <translation>修改后：{label}</translation>
    </message>
    <message>
      <source>{count} vertices</source>
      <translation>{count} 个顶点</translation>
    </message>
    <message>
      <source>{count} pixels</source>
      <translation>{count} 个像素</translation>
    </message>
    <message>
      <source>{count} keypoints</source>
      <translation>{count} 个关键点</translation>
    </message>
    <message>
      <source>Changes</source>
      <translation>更改</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>更改</translation>
    </message>
    <message>
      <source>Saved</source>
      <translation>已保存</translation>
    </message>
    <message>
      <source>Taken from the model.</source>
      <translation>取自模型。</translation>
    </message>
    <message>
      <source>Its run-length mask is left as it was.</source>
      <translation>其 RLE 掩码保持不变。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/classes.py</name>
    <message>
      <source>No classes yet. Press W to draw the first label.</source>
      <translation>还没有类别。按 W 绘制第一个标注。</translation>
    </message>
    <message>
      <source>{figure} ({protocol}, {overlap} {iou:.2f})</source>
      <translation>{figure}（{protocol}，{overlap} {iou:.2f}）</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/compare/marked.py</name>
    <message>
      <source>Marked errors</source>
      <translation>已标记的错误</translation>
    </message>
    <message>
      <source>Run A</source>
      <translation>结果 A</translation>
    </message>
    <message>
      <source>Run B</source>
      <translation>结果 B</translation>
    </message>
    <message>
      <source>Click to open the image with this run.</source>
      <translation>单击以用此预测结果打开图像。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/compare/panel.py</name>
    <message>
      <source>Image ROC. Area: A {a}, B {b}.</source>
      <translation>图像级 ROC。面积：A {a}，B {b}。</translation>
    </message>
    <message>
      <source>To compare runs, load two or more: add predictions or run a model, from the Model menu.</source>
      <translation>对比需要至少两组预测结果：请从“模型”菜单添加预测或运行模型。</translation>
    </message>
    <message>
      <source>{images} images in both runs. Protocol {protocol}, {overlap} {iou:g}, confidence {conf:g}.</source>
      <translation>两组结果共有的图像 {images} 张。协议 {protocol}，{overlap} {iou:g}，置信度 {conf:g}。</translation>
    </message>
    <message>
      <source>Mark errors as “model wrong” with Z, to learn here how many of them another run fixes.</source>
      <translation>按 Z 把错误标为“模型错误”，即可在此看到另一个结果修复了其中多少个。</translation>
    </message>
    <message>
      <source>{name}. A is dashed, B is solid.</source>
      <translation>{name}。A 为虚线，B 为实线。</translation>
    </message>
    <message>
      <source>FROC, as no image lacks the class. Area: A {a}, B {b}.</source>
      <translation>所有图像都含该类别，故显示 FROC。面积：A {a}，B {b}。</translation>
    </message>
    <message>
      <source>Differences by class</source>
      <translation>各类别的差异</translation>
    </message>
    <message>
      <source>Swap the runs</source>
      <translation>交换两组结果</translation>
    </message>
    <message>
      <source>Side by side</source>
      <translation>并排查看</translation>
    </message>
    <message>
      <source>All runs</source>
      <translation>全部预测结果</translation>
    </message>
    <message>
      <source>{change}: {b} against {a}</source>
      <translation>{change}：{b} 相比 {a}</translation>
    </message>
    <message>
      <source>Precision against recall</source>
      <translation>精确率-召回率曲线</translation>
    </message>
    <message>
      <source>ROC</source>
      <translation>ROC</translation>
    </message>
    <message>
      <source>Resampling the images… {share:.0%}</source>
      <translation>正在对图像重采样… {share:.0%}</translation>
    </message>
    <message>
      <source>Now showing {name}.</source>
      <translation>当前显示 {name}。</translation>
    </message>
    <message>
      <source>Run A, the baseline</source>
      <translation>结果 A（基线）</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/compare/runs.py</name>
    <message>
      <source>Accuracy against time</source>
      <translation>精度与耗时</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/compare/sides.py</name>
    <message>
      <source>Previous image where the runs differ</source>
      <translation>上一张结果不同的图像</translation>
    </message>
    <message>
      <source>Next image where the runs differ</source>
      <translation>下一张结果不同的图像</translation>
    </message>
    <message>
      <source>{side}: TP {tp}, FP {fp}, FN {fn} · {name}</source>
      <translation>{side}：TP {tp}，FP {fp}，FN {fn} · {name}</translation>
    </message>
    <message>
      <source>{side}: not covered by both runs</source>
      <translation>{side}：未被两组结果同时覆盖</translation>
    </message>
    <message>
      <source>The runs differ on no more images this way.</source>
      <translation>此方向没有更多结果不同的图像。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/compare/table.py</name>
    <message>
      <source>{change}. Click to see them.</source>
      <translation>{change}。单击查看。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/confusion.py</name>
    <message>
      <source>Labelled {true}, predicted {predicted}</source>
      <translation>标注为 {true}，预测为 {predicted}</translation>
    </message>
    <message>
      <source>Confusion matrix</source>
      <translation>混淆矩阵</translation>
    </message>
    <message>
      <source>Rows: labelled as. Columns: predicted as.</source>
      <translation>行：标注类别。列：预测类别。</translation>
    </message>
    <message>
      <source>Counts, or shares of each row</source>
      <translation>显示数量，或每行的占比</translation>
    </message>
    <message>
      <source>Enlarge, or put back</source>
      <translation>放大或还原</translation>
    </message>
    <message>
      <source>Counts</source>
      <translation>数量</translation>
    </message>
    <message>
      <source>Shares</source>
      <translation>占比</translation>
    </message>
    <message>
      <source>background</source>
      <translation>背景</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/copies/panel.py</name>
    <message>
      <source>All pairs</source>
      <translation>全部图片对</translation>
    </message>
    <message>
      <source>Leaks from training</source>
      <translation>训练集泄漏</translation>
    </message>
    <message>
      <source>Copies only</source>
      <translation>仅副本</translation>
    </message>
    <message>
      <source>Copies whose labels differ</source>
      <translation>标注不一致的副本</translation>
    </message>
    <message>
      <source>Look for copies</source>
      <translation>查找重复图片</translation>
    </message>
    <message>
      <source>Repair the split…</source>
      <translation>修复划分…</translation>
    </message>
    <message>
      <source>There are no photos to compare.</source>
      <translation>没有可比较的图片。</translation>
    </message>
    <message>
      <source>Look again</source>
      <translation>重新查找</translation>
    </message>
    <message>
      <source>Looking for copies and frames of one scene…</source>
      <translation>正在查找副本和同一场景的帧…</translation>
    </message>
    <message>
      <source>No pair is of this kind.</source>
      <translation>没有此类图片对。</translation>
    </message>
    <message>
      <source>No copies or frames of one scene were found.</source>
      <translation>未发现副本或同一场景的帧。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/copies/repair.py</name>
    <message>
      <source>Each group of copies and frames goes to one split, and the classes stay balanced. This writes new image lists and a data.yaml to train on. No photo or label is moved, changed or deleted.</source>
      <translation>每组副本和同一场景的帧都归入同一个划分，各类别保持均衡。此操作会写入新的图片列表和用于训练的 data.yaml，不会移动、修改或删除任何图片或标注。</translation>
    </message>
    <message>
      <source>Repair the split</source>
      <translation>修复划分</translation>
    </message>
    <message>
      <source>Write</source>
      <translation>写入</translation>
    </message>
    <message>
      <source>Writing…</source>
      <translation>正在写入…</translation>
    </message>
    <message>
      <source>Balancing the splits…</source>
      <translation>正在均衡各划分…</translation>
    </message>
    <message>
      <source>Give the folder's whole path.</source>
      <translation>请填写文件夹的完整路径。</translation>
    </message>
    <message>
      <source>The repaired split is in {path}.</source>
      <translation>修复后的划分已写入 {path}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/copies/sides.py</name>
    <message>
      <source>{kind}. Labels that differ, in orange: {which}.</source>
      <translation>{kind}。不一致的标注以橙色显示（{which}）。</translation>
    </message>
    <message>
      <source>{kind}. No labels differ.</source>
      <translation>{kind}。标注没有差异。</translation>
    </message>
    <message>
      <source>Click to open this image and edit its labels.</source>
      <translation>单击可打开此图像并编辑其标注。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/curves.py</name>
    <message>
      <source>{subject} · {protocol}, {overlap} {iou:.2f}</source>
      <translation>{subject} · {protocol}，{overlap} {iou:.2f}</translation>
    </message>
    <message>
      <source>◆ break-even {value} · {subject}</source>
      <translation>◆ 平衡点 {value} · {subject}</translation>
    </message>
    <message>
      <source>The thin line is the raw curve, the thick one its smoothed envelope. The dot is the operating point.</source>
      <translation>细线是原始曲线，粗线是其平滑包络。圆点是当前工作点。</translation>
    </message>
    <message>
      <source>Precision, recall and F1 against confidence</source>
      <translation>精确率、召回率和 F1 随置信度的变化</translation>
    </message>
    <message>
      <source>AP against IoU</source>
      <translation>AP 随 IoU 的变化</translation>
    </message>
    <message>
      <source>Its mean is mAP50-95: {value} ({protocol})</source>
      <translation>其均值即 mAP50-95：{value}（{protocol}）</translation>
    </message>
    <message>
      <source>All classes pooled</source>
      <translation>全部类别汇总</translation>
    </message>
    <message>
      <source>No image lacks the class, so this is the FROC. </source>
      <translation>所有图像都含该类别，故显示 FROC。</translation>
    </message>
    <message>
      <source>AUC {value} · {subject}</source>
      <translation>AUC {value} · {subject}</translation>
    </message>
    <message>
      <source>Precision thin, recall dashed.</source>
      <translation>细线为精确率，虚线为召回率。</translation>
    </message>
    <message>
      <source>Best {name} {value} at {conf:.3f} · precision thin, recall dashed</source>
      <translation>最佳 {name} {value}，位于 {conf:.3f} · 细线精确率，虚线召回率</translation>
    </message>
    <message>
      <source>These predictions have no scores, so there are no curves.</source>
      <translation>这些预测没有分数，因此没有曲线。</translation>
    </message>
    <message>
      <source>There are no labels to find, so there are no curves.</source>
      <translation>没有待检出的标注，因此没有曲线。</translation>
    </message>
    <message>
      <source>precision</source>
      <translation>精确率</translation>
    </message>
    <message>
      <source>smoothed</source>
      <translation>平滑后</translation>
    </message>
    <message>
      <source>Kind of ROC curve</source>
      <translation>ROC 曲线类型</translation>
    </message>
    <message>
      <source>recall</source>
      <translation>召回率</translation>
    </message>
    <message>
      <source>chance</source>
      <translation>随机水平</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/errors.py</name>
    <message>
      <source>{meaning}
{fp} FP and {fn} FN at this confidence. Click to see them.</source>
      <translation>{meaning}
当前置信度下有 {fp} 个 FP 和 {fn} 个 FN。单击查看。</translation>
    </message>
    <message>
      <source>{name} · AP at {overlap} {iou}, {protocol}</source>
      <translation>{name} · {overlap} {iou} 下的 AP，{protocol}</translation>
    </message>
    <message>
      <source>These predictions have no scores, so AP is undefined.</source>
      <translation>这些预测没有分数，因此 AP 无定义。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/figures.py</name>
    <message>
      <source>AP at {iou:.2f}</source>
      <translation>AP@{iou:.2f}</translation>
    </message>
    <message>
      <source>All figures</source>
      <translation>全部指标</translation>
    </message>
    <message>
      <source>mAP50-95 by how common a class is</source>
      <translation>按类别常见程度统计的 mAP50-95</translation>
    </message>
    <message>
      <source>Protocol: {name}</source>
      <translation>协议：{name}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/findings.py</name>
    <message>
      <source>Errors ({slice})</source>
      <translation>错误（{slice}）</translation>
    </message>
    <message>
      <source>Labels ({slice})</source>
      <translation>标注（{slice}）</translation>
    </message>
    <message>
      <source>{name}
Labels: {labels}. Images: {images}.</source>
      <translation>{name}
标注：{labels}。图像：{images}。</translation>
    </message>
    <message>
      <source>Measure brightness and blur</source>
      <translation>测量亮度和模糊度</translation>
    </message>
    <message>
      <source>Stop measuring the photos</source>
      <translation>停止测量图片</translation>
    </message>
    <message>
      <source>{name}
Labels: {labels}. Images: {images}. That is too few to judge by.</source>
      <translation>{name}
标注：{labels}。图像：{images}。数量太少，不足以下结论。</translation>
    </message>
    <message>
      <source>Score only this slice</source>
      <translation>只评估此切片</translation>
    </message>
    <message>
      <source>Score without this slice</source>
      <translation>排除此切片后评估</translation>
    </message>
    <message>
      <source>Show the examples ({count})</source>
      <translation>查看样例（{count}）</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/group_filter.py</name>
    <message>
      <source>Leave out</source>
      <translation>排除</translation>
    </message>
    <message>
      <source>No tags, attributes or families of file names</source>
      <translation>没有标签、属性或文件名前缀</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/images.py</name>
    <message>
      <source>Filter by name</source>
      <translation>按名称筛选</translation>
    </message>
    <message>
      <source>Only images whose name holds this are listed and scored.</source>
      <translation>只列出并评估名称中含此内容的图像。</translation>
    </message>
    <message>
      <source>Which images to list</source>
      <translation>列出哪些图像</translation>
    </message>
    <message>
      <source>List all images, worst first</source>
      <translation>列出全部图像，最差的在前</translation>
    </message>
    <message>
      <source>Filter by tag, attribute or family of file names</source>
      <translation>按标签、属性或文件名前缀筛选</translation>
    </message>
    <message>
      <source>Remove this filter</source>
      <translation>清除此筛选</translation>
    </message>
    <message>
      <source>Worst first</source>
      <translation>最差优先</translation>
    </message>
    <message>
      <source>{listed} of {total} listed · {reviewed} reviewed</source>
      <translation>列出 {listed}/{total} · 已审查 {reviewed}</translation>
    </message>
    <message>
      <source>Reviewed</source>
      <translation>已审查</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/keypoints.py</name>
    <message>
      <source>Misplaced: {name}</source>
      <translation>错位：{name}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/nms.py</name>
    <message>
      <source>Best class only</source>
      <translation>仅最高分类别</translation>
    </message>
    <message>
      <source>Keep as a new run…</source>
      <translation>另存为新的预测结果…</translation>
    </message>
    <message>
      <source>NMS can be changed for a model that is run here, from the Model menu.</source>
      <translation>通过“模型”菜单在此运行模型后，即可调整 NMS。</translation>
    </message>
    <message>
      <source>The network does not run again.</source>
      <translation>无需重新运行网络。</translation>
    </message>
    <message>
      <source>This model needs no NMS.</source>
      <translation>此模型不需要 NMS。</translation>
    </message>
    <message>
      <source>It took {ms:,.1f} ms an image on {device}.</source>
      <translation>在 {device} 上每张图片耗时 {ms:,.1f} 毫秒。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/notes.py</name>
    <message>
      <source>As of loading; F5 reads the files again. To change an assumption, use File › Change inputs and assumptions.</source>
      <translation>以上为加载时的情况；按 F5 可重新读取文件。要更改假设，请使用“文件 › 更改输入和假设”。</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>提示</translation>
    </message>
    <message>
      <source>Everything loaded as written.</source>
      <translation>所有内容均按原样加载。</translation>
    </message>
    <message>
      <source>Listing only this note's images. A and D move through them.</source>
      <translation>只列出此提示涉及的图像。按 A 和 D 切换。</translation>
    </message>
    <message>
      <source>{note}
Click to list these images.</source>
      <translation>{note}
单击列出这些图像。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/registry.py</name>
    <message>
      <source>Image list</source>
      <translation>图像列表</translation>
    </message>
    <message>
      <source>Suspects</source>
      <translation>可疑标注</translation>
    </message>
    <message>
      <source>Verdicts</source>
      <translation>判定</translation>
    </message>
    <message>
      <source>NMS</source>
      <translation>NMS</translation>
    </message>
    <message>
      <source>PR</source>
      <translation>PR</translation>
    </message>
    <message>
      <source>AP by IoU</source>
      <translation>AP-IoU</translation>
    </message>
    <message>
      <source>Confusion</source>
      <translation>混淆矩阵</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>对比</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/suspects/card.py</name>
    <message>
      <source>Keep the labels as they are, and do not raise this again</source>
      <translation>保持标注不变，且不再提示此项</translation>
    </message>
    <message>
      <source>Bring back ({key})</source>
      <translation>恢复（{key}）</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/suspects/panel.py</name>
    <message>
      <source>How strongly the runs speak against the label, from 0 to 1. Thresholds do not change it.</source>
      <translation>预测结果对该标注的质疑程度，范围 0 到 1。不受阈值影响。</translation>
    </message>
    <message>
      <source>All kinds</source>
      <translation>全部类型</translation>
    </message>
    <message>
      <source>Dismissed</source>
      <translation>已排除</translation>
    </message>
    <message>
      <source>Grid</source>
      <translation>网格</translation>
    </message>
    <message>
      <source>The first {count}</source>
      <translation>前 {count} 个</translation>
    </message>
    <message>
      <source>{count} listed</source>
      <translation>列出 {count} 个</translation>
    </message>
    <message>
      <source>Choose a suspect to see it on the photo, then fix it or dismiss it.</source>
      <translation>选择一个可疑标注，在图片上查看，然后修正或排除。</translation>
    </message>
    <message>
      <source>Checking the classes from the pixels…</source>
      <translation>正在按外观检查类别…</translation>
    </message>
    <message>
      <source>No suspects are left here. To look for other mistakes, add predictions or run a model.</source>
      <translation>这里已没有可疑标注。要查找其他错误，请添加预测或运行模型。</translation>
    </message>
    <message>
      <source>Suspicion</source>
      <translation>可疑度</translation>
    </message>
    <message>
      <source>Kind of suspect</source>
      <translation>可疑标注类型</translation>
    </message>
    <message>
      <source>Suspect labels</source>
      <translation>可疑标注</translation>
    </message>
    <message>
      <source>Show these in the gallery</source>
      <translation>在图库中显示</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/thresholds/charts.py</name>
    <message>
      <source>Thin: precision. Dashed: recall. Thick: {name}.</source>
      <translation>细线：精确率。虚线：召回率。粗线：{name}。</translation>
    </message>
    <message>
      <source>Too few predictions to judge the scores.</source>
      <translation>预测太少，无法判断分数是否可靠。</translation>
    </message>
    <message>
      <source>Scores are off by {gap:.1f} points on average.</source>
      <translation>分数平均偏差 {gap:.1f} 个点。</translation>
    </message>
    <message>
      <source>Share of TP</source>
      <translation>TP 占比</translation>
    </message>
    <message>
      <source>share of TP</source>
      <translation>TP 占比</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/thresholds/panel.py</name>
    <message>
      <source>True positives at confidence {conf:g}</source>
      <translation>置信度 {conf:g} 下的正确检出</translation>
    </message>
    <message>
      <source>False positives at confidence {conf:g}</source>
      <translation>置信度 {conf:g} 下的误检</translation>
    </message>
    <message>
      <source>False negatives at confidence {conf:g}</source>
      <translation>置信度 {conf:g} 下的漏检</translation>
    </message>
    <message>
      <source>{name}: a confidence of {conf} gives {goal}.</source>
      <translation>{name}：置信度取 {conf} 可达到“{goal}”。</translation>
    </message>
    <message>
      <source>Best F-score, with beta</source>
      <translation>最佳 F 分数，β 为</translation>
    </message>
    <message>
      <source>Recall of at least</source>
      <translation>召回率不低于</translation>
    </message>
    <message>
      <source>Precision of at least</source>
      <translation>精确率不低于</translation>
    </message>
    <message>
      <source>FPs per image, at most</source>
      <translation>每图 FP 数至多</translation>
    </message>
    <message>
      <source>Each class with {count} labels or more gets its own threshold, and the rest the overall one.</source>
      <translation>标注不少于 {count} 个的类别使用各自的阈值，其余类别使用总体阈值。</translation>
    </message>
    <message>
      <source>from</source>
      <translation>区间起点</translation>
    </message>
    <message>
      <source>Predictions with confidence {low:g} to {high:g}</source>
      <translation>置信度在 {low:g} 到 {high:g} 之间的预测</translation>
    </message>
    <message>
      <source>{name}: no threshold finds anything.</source>
      <translation>{name}：任何阈值下都没有检出。</translation>
    </message>
    <message>
      <source>{name}: no threshold gives {goal}. The closest is {conf}.</source>
      <translation>{name}：没有阈值能达到“{goal}”。最接近的是 {conf}。</translation>
    </message>
    <message>
      <source>Protocol {protocol}, {overlap} {iou:g}.</source>
      <translation>协议 {protocol}，{overlap} {iou:g}。</translation>
    </message>
    <message>
      <source>Goal</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>目标值</translation>
    </message>
    <message>
      <source>Apply to all</source>
      <translation>应用到全部</translation>
    </message>
    <message>
      <source>Every class gets the threshold of the selected row.</source>
      <translation>所有类别都使用所选行的阈值。</translation>
    </message>
    <message>
      <source>Apply by class</source>
      <translation>按类别应用</translation>
    </message>
    <message>
      <source>Write the thresholds to deploy, as JSON.</source>
      <translation>将要部署的阈值写入 JSON 文件。</translation>
    </message>
    <message>
      <source>Classes with a threshold of their own: {count}. The rest have {conf:g}.</source>
      <translation>{count} 个类别使用各自的阈值，其余类别为 {conf:g}。</translation>
    </message>
    <message>
      <source>Export the thresholds</source>
      <translation>导出阈值</translation>
    </message>
    <message>
      <source>Click to see the boxes.</source>
      <translation>单击查看这些框。</translation>
    </message>
    <message>
      <source>Each box counts with its best class only, as in deployment.</source>
      <translation>与部署时一样，每个框只按其最高分类别计。</translation>
    </message>
    <message>
      <source>With so few labels, it may not hold on new images.</source>
      <translation>标注太少，此结果在新图像上未必成立。</translation>
    </message>
    <message>
      <source>Amber: out of reach, so the closest is shown.</source>
      <translation>琥珀色：无法达到目标，显示最接近的值。</translation>
    </message>
    <message>
      <source>Scores against confidence</source>
      <translation>各指标随置信度的变化</translation>
    </message>
    <message>
      <source>Reliability diagram</source>
      <translation>可靠性图</translation>
    </message>
    <message>
      <source>The confidence is now {conf:g}, for every class.</source>
      <translation>所有类别的置信度现为 {conf:g}。</translation>
    </message>
    <message>
      <source>Wrote {path}</source>
      <translation>已写入 {path}</translation>
    </message>
    <message>
      <source>Expect on new images, by cross-validation: P {p}, R {r}.</source>
      <translation>交叉验证估计的新图像表现：P {p}，R {r}。</translation>
    </message>
    <message>
      <source>Amber where the goal is out of reach.</source>
      <translation>橙黄色表示无法达到目标。</translation>
    </message>
    <message>
      <source>By class: P {p}, R {r}.</source>
      <translation>按类别设阈值：P {p}，R {r}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/panels/verdicts.py</name>
    <message>
      <source>No verdicts yet. Select an error and press Z for model wrong, or X for label wrong.</source>
      <translation>还没有判定。选中一个错误，按 Z 表示模型错误，按 X 表示标注错误。</translation>
    </message>
    <message>
      <source>Search the verdicts</source>
      <translation>搜索判定</translation>
    </message>
    <message>
      <source>In comments, images, classes and tags.</source>
      <translation>在备注、图像名、类别和标签中搜索。</translation>
    </message>
    <message>
      <source>Which verdicts to list</source>
      <translation>列出哪些判定</translation>
    </message>
    <message>
      <source>All verdicts</source>
      <translation>全部判定</translation>
    </message>
    <message>
      <source>{listed} of {total} listed</source>
      <translation>列出 {listed}/{total}</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>Whether the run in front has fixed it</source>
      <translation>当前结果是否已修复它</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/platform/copies_process.py</name>
    <message>
      <source>The search ended early, perhaps for lack of memory.</source>
      <translation>查找提前结束，可能是内存不足。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/platform/photo_loader.py</name>
    <message>
      <source>There is no photo for this image.</source>
      <translation>此图像没有图片文件。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/platform/tasks.py</name>
    <message>
      <source>Stopping…</source>
      <translation>正在停止…</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/shell/docks.py</name>
    <message>
      <source>Views</source>
      <translation>视图</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/shell/header.py</name>
    <message>
      <source>On the original labels: mAP50 {map50}, mAP50-95 {map50_95}.</source>
      <translation>按原始标注：mAP50 {map50}，mAP50-95 {map50_95}。</translation>
    </message>
    <message>
      <source>See the notes</source>
      <translation>查看提示</translation>
    </message>
    <message>
      <source>Headline figures</source>
      <translation>主要指标</translation>
    </message>
    <message>
      <source>The scoring rules. Click to change them, or to see why tools disagree.</source>
      <translation>评估规则。单击可更改，或了解为何各工具结果不同。</translation>
    </message>
    <message>
      <source>No predictions yet.
Add some, or run a model, from the Model menu.</source>
      <translation>还没有预测。
请从“模型”菜单添加预测或运行模型。</translation>
    </message>
    <message>
      <source>Labels edited in all: {edits}, from the model: {taken}.</source>
      <translation>共修改标注 {edits} 个，其中 {taken} 个取自模型。</translation>
    </message>
    <message>
      <source>Run: {name}.</source>
      <translation>预测结果：{name}。</translation>
    </message>
    <message>
      <source>{name} only.</source>
      <translation>仅 {name}。</translation>
    </message>
    <message>
      <source>mAP50 by split: {figures}.</source>
      <translation>各划分的 mAP50：{figures}。</translation>
    </message>
    <message>
      <source>Covers {done} of {total} images.</source>
      <translation>覆盖 {done}/{total} 张图像。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/shell/image_tab.py</name>
    <message>
      <source>{count} boxes selected.</source>
      <translation>已选择 {count} 个框。</translation>
    </message>
    <message>
      <source>Press W to draw a label, D for the next image, or F1 for all keys.</source>
      <translation>按 W 绘制标注，按 D 看下一张图像，按 F1 查看全部快捷键。</translation>
    </message>
    <message>
      <source>Brush size</source>
      <translation>画笔大小</translation>
    </message>
    <message>
      <source>Select a label to edit it, or press W to draw one.</source>
      <translation>选中一个标注即可编辑，或按 W 绘制标注。</translation>
    </message>
    <message>
      <source>Reset</source>
      <translation>重置</translation>
    </message>
    <message>
      <source>Brightness and contrast</source>
      <translation>亮度和对比度</translation>
    </message>
    <message>
      <source>The model has no results for this image, so it is not scored.</source>
      <translation>模型对此图像没有结果，因此它不参与评估。</translation>
    </message>
    <message>
      <source>Press Tab for the next error, or click a box to see why it has its status.</source>
      <translation>按 Tab 看下一个错误，或单击某个框查看其状态的原因。</translation>
    </message>
    <message>
      <source>Contrast</source>
      <translation>对比度</translation>
    </message>
    <message>
      <source>Missed pixels are yellow, and extra ones orange.</source>
      <translation>黄色为漏掉的像素，橙色为多出的像素。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/shell/leakage.py</name>
    <message>
      <source>{figure} without {n} leaked</source>
      <translation>{figure}（去掉 {n} 张泄漏）</translation>
    </message>
    <message>
      <source>Looking for copies</source>
      <translation>正在查找重复图片</translation>
    </message>
    <message>
      <source>Looking for copies: {done}%</source>
      <translation>正在查找重复图片：{done}%</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/shell/menus.py</name>
    <message>
      <source>Panels</source>
      <translation>面板</translation>
    </message>
    <message>
      <source>Open recent</source>
      <translation>最近打开</translation>
    </message>
    <message>
      <source>Show together</source>
      <translation>同时显示</translation>
    </message>
    <message>
      <source>Panel: {name}</source>
      <translation>面板：{name}</translation>
    </message>
    <message>
      <source>Add {name}</source>
      <translation>添加 {name}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/shell/statusbar.py</name>
    <message>
      <source>Warnings: {count}</source>
      <translation>警告：{count}</translation>
    </message>
    <message>
      <source>Notes: {count}</source>
      <translation>提示：{count}</translation>
    </message>
    <message>
      <source>Model on {device}</source>
      <translation>模型运行于 {device}</translation>
    </message>
    <message>
      <source>Unsaved edits: {count}</source>
      <translation>未保存的修改：{count}</translation>
    </message>
    <message>
      <source>No unsaved edits</source>
      <translation>没有未保存的修改</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/shell/toolbar.py</name>
    <message>
      <source>Predictions below this score are left out. It never changes AP.</source>
      <translation>低于此分数的预测不计入。它不会改变 AP。</translation>
    </message>
    <message>
      <source>Classes have their own confidence thresholds. Move this to return to one for all.</source>
      <translation>各类别使用各自的置信度阈值。调整此处可恢复为统一阈值。</translation>
    </message>
    <message>
      <source>Box</source>
      <translation>框</translation>
    </message>
    <message>
      <source>Rotated</source>
      <translation>旋转框</translation>
    </message>
    <message>
      <source>Mask</source>
      <translation>掩码</translation>
    </message>
    <message>
      <source>Keypoints</source>
      <translation>关键点</translation>
    </message>
    <message>
      <source>Toolbar</source>
      <translation>工具栏</translation>
    </message>
    <message>
      <source>IoU</source>
      <translation>IoU</translation>
    </message>
    <message>
      <source>The class in focus</source>
      <translation>当前聚焦的类别</translation>
    </message>
    <message>
      <source>Compare by</source>
      <translation>比较依据</translation>
    </message>
    <message>
      <source>Split: {name}</source>
      <translation>划分：{name}</translation>
    </message>
    <message>
      <source>By class</source>
      <translation>按类别</translation>
    </message>
    <message>
      <source>Labels and predictions are compared by: {shape}</source>
      <translation>标注与预测的比较依据：{shape}</translation>
    </message>
    <message>
      <source>How near a prediction's keypoints must lie to a label's to match it.</source>
      <translation>预测的关键点与标注的关键点要多接近才算匹配。</translation>
    </message>
    <message>
      <source>How well a prediction must overlap a label to match it.</source>
      <translation>预测与标注的重叠须达到多少才算匹配。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/shell/welcome.py</name>
    <message>
      <source>Or drop a folder or a zip here: photos with YOLO, COCO, Pascal VOC or other labels.</source>
      <translation>或将文件夹或 zip 压缩包拖到此处：图片及 YOLO、COCO、Pascal VOC 等格式的标注。</translation>
    </message>
    <message>
      <source>Recent</source>
      <translation>最近打开</translation>
    </message>
    <message>
      <source>Open a dataset…</source>
      <translation>打开数据集…</translation>
    </message>
    <message>
      <source>Try the demo</source>
      <translation>试用示例</translation>
    </message>
    <message>
      <source>Find out why your detector is wrong.</source>
      <translation>找出检测器出错的原因。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/browsing.py</name>
    <message>
      <source>Every listed image is reviewed.</source>
      <translation>列表中的图像均已审查。</translation>
    </message>
    <message>
      <source>This is the last image.</source>
      <translation>已是最后一张图像。</translation>
    </message>
    <message>
      <source>This is the first image.</source>
      <translation>已是第一张图像。</translation>
    </message>
    <message>
      <source>There are no more errors this way.</source>
      <translation>此方向没有更多错误。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/class_watch.py</name>
    <message>
      <source>The classes could not be checked from the pixels. {reason}</source>
      <translation>无法按外观检查类别。{reason}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/copy_search.py</name>
    <message>
      <source>The search was stopped. It will go on from there.</source>
      <translation>查找已停止，下次会从中断处继续。</translation>
    </message>
    <message>
      <source>This dataset is large, so copies are looked for only when you ask.</source>
      <translation>此数据集较大，需要手动开始查找重复图片。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/deciding.py</name>
    <message>
      <source>Change {count} labels to {name}?</source>
      <translation>将 {count} 个标注改为 {name}？</translation>
    </message>
    <message>
      <source>Apply {count} suggested fixes?</source>
      <translation>应用 {count} 项建议的修正？</translation>
    </message>
    <message>
      <source>Delete {count} labels?</source>
      <translation>删除 {count} 个标注？</translation>
    </message>
    <message>
      <source>Label these as {name}? Labels to add: {added}. To reclassify: {count}.</source>
      <translation>将这些标为 {name}？将添加 {added} 个标注，修改 {count} 个标注的类别。</translation>
    </message>
    <message>
      <source>Fix from the model</source>
      <translation>按模型修正</translation>
    </message>
    <message>
      <source>Left out, since their shapes must be edited by hand: {count}.</source>
      <translation>另有 {count} 项须手动编辑形状，已略去。</translation>
    </message>
    <message>
      <source>Dismiss a suspect</source>
      <translation>排除可疑标注</translation>
    </message>
    <message>
      <source>Bring a suspect back</source>
      <translation>恢复可疑标注</translation>
    </message>
    <message>
      <source>Working out the fixes…</source>
      <translation>正在计算修正方案…</translation>
    </message>
    <message>
      <source>This label's box follows its shape, so a box cannot fix it. Edit the shape.</source>
      <translation>此标注的框由其形状决定，无法用框来修正。请编辑形状。</translation>
    </message>
    <message>
      <source>Dismiss {count} suspects</source>
      <translation>排除 {count} 个可疑标注</translation>
    </message>
    <message>
      <source>Bring {count} suspects back</source>
      <translation>恢复 {count} 个可疑标注</translation>
    </message>
    <message>
      <source>New boxes will be {name}.</source>
      <translation>新框的类别将为 {name}。</translation>
    </message>
    <message>
      <source>Change the class</source>
      <translation>更改类别</translation>
    </message>
    <message>
      <source>Now labelled {name}, as new boxes will be.</source>
      <translation>已标注为 {name}，新框也将使用此类别。</translation>
    </message>
    <message>
      <source>Fix {count} suspects</source>
      <translation>修正 {count} 个可疑标注</translation>
    </message>
    <message>
      <source>Left out, since they have no other fix: {count}.</source>
      <translation>另有 {count} 项没有另一种修正，已略去。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/editing.py</name>
    <message>
      <source>The other labels here are masks, so this box would be saved as a rectangular mask, which a model would learn as the object's outline. To draw the outline instead, cancel and press Shift+W.

Save boxes as masks until this review is closed?</source>
      <translation>这里的其他标注都是掩码，因此这个框会保存为矩形掩码，模型会把它当作目标的轮廓来学习。如需绘制轮廓，请取消并按 Shift+W。

在关闭本次审查之前，都把框保存为掩码吗？</translation>
    </message>
    <message>
      <source>The other labels here also have masks, so this pose's box would be saved as a rectangular mask, which a model would learn as the object's outline.

Save boxes as masks until this review is closed?</source>
      <translation>这里的其他标注还带有掩码，因此这个姿态的框会保存为矩形掩码，模型会把它当作目标的轮廓来学习。

在关闭本次审查之前，都把框保存为掩码吗？</translation>
    </message>
    <message>
      <source>Save boxes as masks</source>
      <translation>把框保存为掩码</translation>
    </message>
    <message>
      <source>Remove a point</source>
      <translation>移除点</translation>
    </message>
    <message>
      <source>A polygon needs three vertices. Press Del to delete the label.</source>
      <translation>多边形至少需要三个顶点。要删除该标注，请按 Del。</translation>
    </message>
    <message>
      <source>Nudge</source>
      <translation>微移</translation>
    </message>
    <message>
      <source>Give a verdict</source>
      <translation>给出判定</translation>
    </message>
    <message>
      <source>Storing the edit…</source>
      <translation>正在记录修改…</translation>
    </message>
    <message>
      <source>Save them with no mask</source>
      <translation>不带掩码保存</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/handles.py</name>
    <message>
      <source>A handle changes only the box. Dragging the inside moves the whole label.</source>
      <translation>控制点只改变框。拖动内部可移动整个标注。</translation>
    </message>
    <message>
      <source>Drag a square handle to resize, the round one to turn, or the inside to move.</source>
      <translation>拖动方形控制点调整大小，拖动圆形控制点旋转，拖动内部移动。</translation>
    </message>
    <message>
      <source>Press R for the brush, or Shift+R for the eraser. Drag the mask to move it.</source>
      <translation>按 R 使用画笔，按 Shift+R 使用橡皮擦。拖动掩码可移动。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/live_model.py</name>
    <message>
      <source>Stopped at {done} of {total}</source>
      <translation>已停止于 {done}/{total}</translation>
    </message>
    <message>
      <source>Trying the model on a few labelled photos…</source>
      <translation>正在用几张已标注的图片试运行模型…</translation>
    </message>
    <message>
      <source>Starting the model…</source>
      <translation>正在启动模型…</translation>
    </message>
    <message>
      <source>{done} of {total} · {rate:.1f} a second · {clock} left</source>
      <translation>{done}/{total} · {rate:.1f} 张/秒 · 剩余 {clock}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/point_handles.py</name>
    <message>
      <source>Drag a vertex to move it, or an edge to add one. Ctrl+click deletes a vertex.</source>
      <translation>拖动顶点可移动，拖动边可添加顶点。Ctrl+单击删除顶点。</translation>
    </message>
    <message>
      <source>Drag a keypoint. Double-click makes it occluded or visible; Ctrl+click removes it.</source>
      <translation>拖动关键点可移动。双击切换遮挡与可见，Ctrl+单击移除。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/session.py</name>
    <message>
      <source>A run has no {old}, so all runs are now scored by their {new}.</source>
      <translation>有一组预测结果没有{old}，因此所有预测结果现在都按{new}评分。</translation>
    </message>
    <message>
      <source>True positives</source>
      <translation>正确检出</translation>
    </message>
    <message>
      <source>False positives</source>
      <translation>误检</translation>
    </message>
    <message>
      <source>False negatives</source>
      <translation>漏检</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/sketches.py</name>
    <message>
      <source>Click on the opposite side. Backspace goes back; Esc cancels.</source>
      <translation>单击对边。按 Backspace 退回，按 Esc 取消。</translation>
    </message>
    <message>
      <source>Click each vertex, then the first again or Enter. Backspace goes back; Esc cancels.</source>
      <translation>依次单击各顶点，再单击起点或按 Enter。按 Backspace 退回，按 Esc 取消。</translation>
    </message>
    <message>
      <source>Click “{name}”, with Shift if occluded. Tab skips it; Enter finishes.</source>
      <translation>单击“{name}”，被遮挡时按住 Shift。按 Tab 跳过，按 Enter 结束。</translation>
    </message>
    <message>
      <source>Drag along one side of the object. Esc cancels.</source>
      <translation>沿目标的一条边拖动。按 Esc 取消。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/undoing.py</name>
    <message>
      <source>{title}, in a split or class that is not shown</source>
      <translation>{title}（在未显示的划分或类别中）</translation>
    </message>
    <message>
      <source>Undone: {title}</source>
      <translation>已撤销：{title}</translation>
    </message>
    <message>
      <source>Redone: {title}</source>
      <translation>已重做：{title}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/state/view.py</name>
    <message>
      <source>All images</source>
      <translation>全部图像</translation>
    </message>
    <message>
      <source>With errors</source>
      <translation>有错误</translation>
    </message>
    <message>
      <source>With FP</source>
      <translation>有 FP</translation>
    </message>
    <message>
      <source>With FN</source>
      <translation>有 FN</translation>
    </message>
    <message>
      <source>With TP</source>
      <translation>有 TP</translation>
    </message>
    <message>
      <source>No errors</source>
      <translation>无错误</translation>
    </message>
    <message>
      <source>Not reviewed</source>
      <translation>未审查</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/widgets/basic.py</name>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/widgets/columns.py</name>
    <message>
      <source>Tags</source>
      <translation>标签</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/widgets/plots.py</name>
    <message>
      <source>confidence</source>
      <translation>置信度</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/widgets/prompts.py</name>
    <message>
      <source>Models (*.onnx *.pt args.yaml);;All files (*)</source>
      <translation>模型 (*.onnx *.pt args.yaml);;所有文件 (*)</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/widgets/screenshots.py</name>
    <message>
      <source>Save the picture</source>
      <translation>保存图片</translation>
    </message>
  </context>
  <context>
    <name>reviewer/gui/widgets/tables.py</name>
    <message>
      <source>Sort by {column}</source>
      <translation>按 {column} 排序</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/checkpoints.py</name>
    <message>
      <source>{path} is a PyTorch checkpoint, and has to be exported to ONNX. Your own Ultralytics can do that, and write {name} beside it. Loading a checkpoint can run any code, so agree only if you trust it.</source>
      <translation>{path} 是 PyTorch 检查点，需要先导出为 ONNX。可以用您自己的 Ultralytics 导出，并在其旁边写入 {name}。加载检查点可能执行任意代码，请仅在信任该文件时同意。</translation>
    </message>
    <message>
      <source>{program} could not export {path}. Its last lines were:
{lines}</source>
      <translation>{program} 无法导出 {path}。其最后几行输出为：
{lines}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/detect/detector.py</name>
    <message>
      <source>There is no layout {name}. Choose from {names}.</source>
      <translation>没有名为 {name} 的输出布局。可选：{names}。</translation>
    </message>
    <message>
      <source>{path} takes only {width}×{height} images. Export it again for another size.</source>
      <translation>{path} 只接受 {width}×{height} 的图像。要用其他尺寸，请重新导出。</translation>
    </message>
    <message>
      <source>The outputs of {path}, {shapes}, do not fit the layout {layout} or its anchors.</source>
      <translation>{path} 的输出 {shapes} 与输出布局 {layout} 或其锚框不符。</translation>
    </message>
    <message>
      <source>The model needs an input whose sides are multiples of {stride}.</source>
      <translation>模型要求输入的边长是 {stride} 的倍数。</translation>
    </message>
    <message>
      <source>A model's input can have sides of up to {limit} pixels.</source>
      <translation>模型输入的边长最多为 {limit} 像素。</translation>
    </message>
    <message>
      <source>{path} looks like a classifier: its outputs, {shapes}, hold no boxes. Open a detector.</source>
      <translation>{path} 似乎是分类模型：其输出 {shapes} 不含框。请打开检测模型。</translation>
    </message>
    <message>
      <source>The layout of {path} cannot be told from its outputs, {shapes}. Choose with --layout from: {layouts}</source>
      <translation>无法根据输出 {shapes} 判断 {path} 的输出布局。请用 --layout 从中选择：{layouts}</translation>
    </message>
    <message>
      <source>The outputs of {path}, {shapes}, are in no known layout. Their shapes would fit {layouts}, but their values on a photo do not. If the model is one of these, name it with --layout.</source>
      <translation>{path} 的输出 {shapes} 不属于任何已知的输出布局。其形状符合 {layouts}，但在图片上得到的数值不符合。如果模型确属其中之一，请用 --layout 指定。</translation>
    </message>
    <message>
      <source>The outputs of {path}, {shapes}, are in no known layout.</source>
      <translation>{path} 的输出 {shapes} 不属于任何已知的输出布局。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/detect/verify_rewrites.py</name>
    <message>
      <source>{path} does not give the same boxes in half precision. Run it without --half.</source>
      <translation>{path} 在半精度下得出的框与原来不同。请去掉 --half 再运行。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/embed/source.py</name>
    <message>
      <source>colour and gradients</source>
      <translation>颜色和梯度</translation>
    </message>
    <message>
      <source>the features of {name}</source>
      <translation>模型 {name} 的特征</translation>
    </message>
    <message>
      <source>{path} is no embedder: it gives no features for an image.</source>
      <translation>{path} 不是嵌入模型：它不能为图像输出特征。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/jobs/job.py</name>
    <message>
      <source>A batch of {planned} images failed on {device}, so the batch was lowered to {batch}.</source>
      <translation>{planned} 张图像的批次在 {device} 上运行失败，批大小已降为 {batch}。</translation>
    </message>
    <message>
      <source>These model settings are not the defaults: {names}</source>
      <translation>以下模型设置不是默认值：{names}</translation>
    </message>
    <message>
      <source>{count} images have no readable photo, so they were skipped and are left out of the figures: {names}</source>
      <translation>{count} 张图像没有可读取的图片文件，已跳过且不计入指标：{names}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/jobs/trials.py</name>
    <message>
      <source>The model does not say how to read it. On a few labelled photos, its boxes fitted the labels best with: {options}</source>
      <translation>模型没有说明其读取方式。在几张已标注的图片上，以下设置使其框与标注最吻合：{options}</translation>
    </message>
    <message>
      <source>Many labels are tiny at the model's input size, so tiles were tried (photos: {count}). With classes ignored, AP50 was {tiled:.0%} in tiles and {whole:.0%} without.</source>
      <translation>许多标注在模型的输入尺寸下非常小，因此在 {count} 张图片上试用了切片。不区分类别时，切片的 AP50 为 {tiled:.0%}，不切片为 {whole:.0%}。</translation>
    </message>
    <message>
      <source>The photos are much larger than the model's input, so small objects may be missed. To run the model on tiles, give --tiles {side}.</source>
      <translation>图片远大于模型的输入，小目标可能被漏检。如需切片运行模型，请使用 --tiles {side}。</translation>
    </message>
    <message>
      <source>the classes {names}, …</source>
      <translation>类别 {names}, …</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/jobs/work_queue.py</name>
    <message>
      <source>The model has nothing to run on: none of the dataset's photos can be read.</source>
      <translation>模型没有可处理的内容：数据集中的图片都无法读取。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/layouts/anchored.py</name>
    <message>
      <source>Tiny YOLOv2 for VOC</source>
      <translation>Tiny YOLOv2（VOC）</translation>
    </message>
    <message>
      <source>YOLOv3 and its tiny version</source>
      <translation>YOLOv3 及其 tiny 版</translation>
    </message>
    <message>
      <source>YOLOv5 and v7-tiny, undecoded</source>
      <translation>YOLOv5 和 v7-tiny，未解码</translation>
    </message>
    <message>
      <source>YOLOv7, undecoded</source>
      <translation>YOLOv7，未解码</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/layouts/darknet.py</name>
    <message>
      <source>Darknet, decoded</source>
      <translation>Darknet，已解码</translation>
    </message>
    <message>
      <source>YOLOv3 from the ONNX model zoo</source>
      <translation>ONNX Model Zoo 的 YOLOv3</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/layouts/detr.py</name>
    <message>
      <source>RT-DETR, D-FINE, DEIM (labels, boxes, scores)</source>
      <translation>RT-DETR、D-FINE、DEIM（labels、boxes、scores）</translation>
    </message>
    <message>
      <source>The first DETR</source>
      <translation>初代 DETR</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/layouts/distances.py</name>
    <message>
      <source>YOLOv8 and 11, undecoded (Rockchip)</source>
      <translation>YOLOv8 和 11，未解码（瑞芯微）</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/layouts/end_to_end.py</name>
    <message>
      <source>End to end (YOLOv10, 26, or NMS inside)</source>
      <translation>端到端（YOLOv10、26 或内置 NMS）</translation>
    </message>
    <message>
      <source>YOLOv7, end to end</source>
      <translation>YOLOv7，端到端</translation>
    </message>
    <message>
      <source>Count, boxes, scores and classes</source>
      <translation>数量、框、分数和类别</translation>
    </message>
    <message>
      <source>RT-DETR (class scores)</source>
      <translation>RT-DETR（类别分数）</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/layouts/objectness.py</name>
    <message>
      <source>YOLOv5, v6, v7 (objectness)</source>
      <translation>YOLOv5、v6、v7（含 objectness）</translation>
    </message>
    <message>
      <source>YOLOX, decoded</source>
      <translation>YOLOX，已解码</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/layouts/yolov1.py</name>
    <message>
      <source>YOLOv1, darknet's order</source>
      <translation>YOLOv1，darknet 顺序</translation>
    </message>
    <message>
      <source>YOLOv1, cell by cell</source>
      <translation>YOLOv1，逐网格</translation>
    </message>
    <message>
      <source>YOLOv1, cell by cell, square roots of sizes</source>
      <translation>YOLOv1，逐网格，宽高取平方根</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/layouts/yolov8.py</name>
    <message>
      <source>YOLOv8, v9, 11, 12, 26 (class scores)</source>
      <translation>YOLOv8、v9、11、12、26（类别分数）</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/model_classes.py</name>
    <message>
      <source>The model's {count} classes have no names in common with the dataset's {total}, so they are joined in order. Check this in the model's settings.</source>
      <translation>模型的 {count} 个类别与数据集的 {total} 个类别没有同名的，因此按顺序对应。请在模型设置中核对。</translation>
    </message>
    <message>
      <source>These joins name a class that does not exist, and were not used: {joins}</source>
      <translation>以下对应关系指定了不存在的类别，未被采用：{joins}</translation>
    </message>
    <message>
      <source>The model has {count} classes, but {given} names were given.</source>
      <translation>模型有 {count} 个类别，但提供了 {given} 个名称。</translation>
    </message>
    <message>
      <source>No class of the model is joined to some of the dataset's ({names}), so their labels count as missed. Join them in the model's settings, or with --join.</source>
      <translation>数据集的部分类别（{names}）没有对应的模型类别，其标注计为漏检。请在模型设置中或用 --join 建立对应。</translation>
    </message>
    <message>
      <source>The model has no class names, so they are taken to be those of {standard}.</source>
      <translation>模型没有类别名称，因此按 {standard} 的类别处理。</translation>
    </message>
    <message>
      <source>The dataset's classes are only numbers, so the model's are joined to them by number.</source>
      <translation>数据集的类别只有编号，因此模型的类别按编号与之对应。</translation>
    </message>
    <message>
      <source>The model has no class names, so its classes are joined to the dataset's in order.</source>
      <translation>模型没有类别名称，因此按顺序将其类别与数据集的类别对应。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/modelfile.py</name>
    <message>
      <source>{path} looks like a PyTorch checkpoint. Loading one can run any code, so it is never opened. Export it and open the .onnx file: yolo export model={name} format=onnx (for YOLOv5: python export.py --weights {name} --include onnx)</source>
      <translation>{path} 似乎是 PyTorch 权重文件。加载这类文件可能执行任意代码，因此不会打开。请先导出，再打开 .onnx 文件：yolo export model={name} format=onnx（YOLOv5 请用：python export.py --weights {name} --include onnx）</translation>
    </message>
    <message>
      <source>{path} is not an ONNX file. Export the model to ONNX first.</source>
      <translation>{path} 不是 ONNX 文件。请先将模型导出为 ONNX。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/profile.py</name>
    <message>
      <source>The model ran on tiles of {side} pixels. To get these figures, a deployment must tile too.</source>
      <translation>模型是在 {side} 像素的切片上运行的。要达到这些指标，部署时也必须切片。</translation>
    </message>
    <message>
      <source>The model has NMS inside, and drops boxes under the confidence fixed at export (usually 0.25). That lowers its AP; to measure it in full, export the model without NMS.</source>
      <translation>模型内置了 NMS，会丢弃低于导出时所定置信度（通常为 0.25）的框。这会降低其 AP；要完整评估，请导出不含 NMS 的模型。</translation>
    </message>
    <message>
      <source>The model does not say what its anchors are, so the standard ones of {layout} are used. If it was trained with others, give them in the model's settings.</source>
      <translation>模型未注明其锚框，因此使用 {layout} 的标准锚框。如果训练时用了其他锚框，请在模型设置中填写。</translation>
    </message>
    <message>
      <source>The model needs no NMS, so the NMS IoU changes nothing.</source>
      <translation>此模型不需要 NMS，因此 NMS IoU 不起作用。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/runtime/devices.py</name>
    <message>
      <source>The model runs on the CPU although this machine has a graphics card. {reason}</source>
      <translation>本机有显卡，但模型正在 CPU 上运行。{reason}</translation>
    </message>
    <message>
      <source>{reason} Run:{commands}</source>
      <translation>{reason}请运行：{commands}</translation>
    </message>
    <message>
      <source>The installed ONNX Runtime does not include {device}.</source>
      <translation>已安装的 ONNX Runtime 不包含 {device}。</translation>
    </message>
    <message>
      <source>NVIDIA's libraries are missing ({names}).</source>
      <translation>缺少 NVIDIA 运行库（{names}）。</translation>
    </message>
    <message>
      <source>ONNX Runtime reports: {reason}</source>
      <translation>ONNX Runtime 报告：{reason}</translation>
    </message>
    <message>
      <source>{reason} Nothing can be added to this stand-alone program. To use the card, start reviewer from its source folder instead: python packaging/run.py</source>
      <translation>{reason}此独立程序无法加装任何组件。要使用显卡，请改为从源代码文件夹启动 reviewer：python packaging/run.py</translation>
    </message>
    <message>
      <source>No NVIDIA card was found.</source>
      <translation>未找到 NVIDIA 显卡。</translation>
    </message>
    <message>
      <source>NVIDIA's driver is not installed. Install version 580 or later.</source>
      <translation>未安装 NVIDIA 驱动。请安装 580 或更高版本。</translation>
    </message>
    <message>
      <source>NVIDIA's driver offers no card number {number}. Check nvidia-smi and CUDA_VISIBLE_DEVICES.</source>
      <translation>NVIDIA 驱动未提供编号为 {number} 的显卡。请检查 nvidia-smi 和 CUDA_VISIBLE_DEVICES。</translation>
    </message>
    <message>
      <source>NVIDIA's driver is too old. Install version 580 or later.</source>
      <translation>NVIDIA 驱动过旧。请安装 580 或更高版本。</translation>
    </message>
    <message>
      <source>This ONNX Runtime needs CUDA 13, but the card or its driver needs CUDA 12.</source>
      <translation>此 ONNX Runtime 需要 CUDA 13，但显卡或其驱动只支持 CUDA 12。</translation>
    </message>
    <message>
      <source>It needs Windows, and onnxruntime-directml in place of any other onnxruntime package.</source>
      <translation>它需要 Windows，并须用 onnxruntime-directml 替换其他 onnxruntime 包。</translation>
    </message>
    <message>
      <source>Install TensorRT 10 and put its libraries on the search path.</source>
      <translation>请安装 TensorRT 10，并将其库加入搜索路径。</translation>
    </message>
    <message>
      <source>The installed ONNX Runtime has no CUDA support.</source>
      <translation>已安装的 ONNX Runtime 不支持 CUDA。</translation>
    </message>
    <message>
      <source>{device} cannot be used. {reason}</source>
      <translation>无法使用 {device}。{reason}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/runtime/network.py</name>
    <message>
      <source>{path} failed on {device} with an input of {shape}. ONNX Runtime reports: {reason}</source>
      <translation>{path} 在 {device} 上以 {shape} 的输入运行失败。ONNX Runtime 报告：{reason}</translation>
    </message>
    <message>
      <source>{path} does not take one image as its input. It takes {shapes}.</source>
      <translation>{path} 的输入不是单张图像，而是 {shapes}。</translation>
    </message>
    <message>
      <source>{path} cannot be loaded as an ONNX model on {device}. {reason}</source>
      <translation>无法在 {device} 上将 {path} 加载为 ONNX 模型。{reason}</translation>
    </message>
    <message>
      <source>the output does not have one entry for each image</source>
      <translation>输出与图像不是一一对应</translation>
    </message>
    <message>
      <source>Its NMS is a TensorRT plugin. Export it without --end2end, or add --max-wh 640.</source>
      <translation>其 NMS 是 TensorRT 插件。导出时请去掉 --end2end，或加上 --max-wh 640。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/runtime/providers.py</name>
    <message>
      <source>ONNX Runtime cannot be loaded ({reason}). Uninstall every onnxruntime package, then install one: onnxruntime-gpu for an NVIDIA card, or else onnxruntime.</source>
      <translation>无法加载 ONNX Runtime（{reason}）。请卸载所有 onnxruntime 包，再安装一个：NVIDIA 显卡用 onnxruntime-gpu，否则用 onnxruntime。</translation>
    </message>
    <message>
      <source>the provider's libraries could not be loaded</source>
      <translation>无法加载该执行提供程序的库</translation>
    </message>
  </context>
  <context>
    <name>reviewer/inference/settings.py</name>
    <message>
      <source>0 to 1</source>
      <translation>0 到 1</translation>
    </message>
    <message>
      <source>0 to 255</source>
      <translation>0 到 255</translation>
    </message>
    <message>
      <source>ImageNet mean and deviation</source>
      <translation>ImageNet 均值和标准差</translation>
    </message>
    <message>
      <source>Letterbox, centred</source>
      <translation>Letterbox，居中</translation>
    </message>
    <message>
      <source>Letterbox, top left</source>
      <translation>Letterbox，靠左上</translation>
    </message>
    <message>
      <source>Stretch</source>
      <translation>拉伸</translation>
    </message>
    <message>
      <source>Off</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>The model setting {name} cannot be {value}. Choose one of: {choices}.</source>
      <translation>模型设置 {name} 不能为 {value}。可选值：{choices}。</translation>
    </message>
    <message>
      <source>The model setting {name} cannot be {value}. It must be from {least} to {most}.</source>
      <translation>模型设置 {name} 不能为 {value}，必须介于 {least} 和 {most} 之间。</translation>
    </message>
    <message>
      <source>A size is one side, or a width and height such as 1280x736.</source>
      <translation>尺寸应为一个边长，或宽和高（如 1280x736）。</translation>
    </message>
    <message>
      <source>Tiles are auto, off, or the side of a tile in pixels, such as 640.</source>
      <translation>切片可以是 auto、off，或切片的边长（像素），例如 640。</translation>
    </message>
    <message>
      <source>Anchors are pairs of numbers, such as 10,13 16,30 33,23.</source>
      <translation>锚框应为成对的数字，如 10,13 16,30 33,23。</translation>
    </message>
    <message>
      <source>The settings remembered for this model cannot be read. Delete {path}.</source>
      <translation>无法读取为此模型记住的设置。请删除 {path}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/metrics/confidence.py</name>
    <message>
      <source>by class</source>
      <translation>按类别</translation>
    </message>
    <message>
      <source>The confidence threshold must be from 0 to 1, not {value}.</source>
      <translation>置信度阈值必须在 0 到 1 之间，不能是 {value}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/metrics/disagreement.py</name>
    <message>
      <source>Overlap</source>
      <translation>重叠度</translation>
    </message>
    <message>
      <source>Matching</source>
      <translation>匹配</translation>
    </message>
    <message>
      <source>Interpolation</source>
      <translation>插值</translation>
    </message>
    <message>
      <source>Ignored labels</source>
      <translation>忽略的标注</translation>
    </message>
    <message>
      <source>Unverified classes</source>
      <translation>未核实的类别</translation>
    </message>
    <message>
      <source>Pixel convention</source>
      <translation>像素约定</translation>
    </message>
    <message>
      <source>Equal scores</source>
      <translation>同分排序</translation>
    </message>
    <message>
      <source>exact IoU of the corners</source>
      <translation>四边形的精确 IoU</translation>
    </message>
    <message>
      <source>ProbIoU of two Gaussians</source>
      <translation>两个高斯分布的 ProbIoU</translation>
    </message>
    <message>
      <source>OKS, by the label's area</source>
      <translation>OKS，按标注的面积</translation>
    </message>
    <message>
      <source>OKS, by 0.53 of the label's box</source>
      <translation>OKS，按标注框面积的 0.53 倍</translation>
    </message>
    <message>
      <source>best free label, last of equals</source>
      <translation>空闲最佳，并列取后</translation>
    </message>
    <message>
      <source>best free label, first of equals</source>
      <translation>空闲最佳，并列取前</translation>
    </message>
    <message>
      <source>best label only, even if taken</source>
      <translation>仅最佳，不论占用</translation>
    </message>
    <message>
      <source>best label only, strictly above the IoU</source>
      <translation>仅最佳，须严格高于 IoU</translation>
    </message>
    <message>
      <source>steps, at 101 recalls</source>
      <translation>101 点阶梯插值</translation>
    </message>
    <message>
      <source>steps, at 11 recalls</source>
      <translation>11 点阶梯插值</translation>
    </message>
    <message>
      <source>exact area under the steps</source>
      <translation>阶梯精确面积</translation>
    </message>
    <message>
      <source>straight lines, then a drop to 0</source>
      <translation>线性，末端降为 0</translation>
    </message>
    <message>
      <source>straight lines, on to recall 1</source>
      <translation>线性，延至 R=1</translation>
    </message>
    <message>
      <source>absorb predictions</source>
      <translation>吸收预测</translation>
    </message>
    <message>
      <source>dropped, as are repeats</source>
      <translation>丢弃，重复的标注亦然</translation>
    </message>
    <message>
      <source>no cap</source>
      <translation>不限</translation>
    </message>
    <message>
      <source>count as FP</source>
      <translation>计为 FP</translation>
    </message>
    <message>
      <source>are ignored</source>
      <translation>忽略</translation>
    </message>
    <message>
      <source>as written</source>
      <translation>按原值</translation>
    </message>
    <message>
      <source>sides + 1 pixel</source>
      <translation>边长 + 1 像素</translation>
    </message>
    <message>
      <source>in the images' order</source>
      <translation>按图像顺序</translation>
    </message>
    <message>
      <source>in the file's order</source>
      <translation>按文件中的顺序</translation>
    </message>
    <message>
      <source>{count} per image and class</source>
      <translation>每图每类 {count} 个</translation>
    </message>
    <message>
      <source>{count} per image</source>
      <translation>每张图像 {count} 个</translation>
    </message>
  </context>
  <context>
    <name>reviewer/metrics/glossary.py</name>
    <message>
      <source>Few labels of this size make it noisy. It is undefined without image sizes.</source>
      <translation>这种大小的标注较少时波动较大。没有图像尺寸时无定义。</translation>
    </message>
    <message>
      <source>It takes every prediction, however low its score, so it rewards junk boxes.</source>
      <translation>它计入所有预测，不论分数多低，因此垃圾框也能抬高它。</translation>
    </message>
    <message>
      <source>Where most images lack the class, a model that finds nothing scores well.</source>
      <translation>多数图像不含该类别时，什么都检不出的模型也能得高分。</translation>
    </message>
    <message>
      <source>Overall, each pair of an image and a class counts once.</source>
      <translation>计算总体值时，每个“图像-类别”组合计一次。</translation>
    </message>
    <message>
      <source>AP rare</source>
      <translation>稀有类 AP</translation>
    </message>
    <message>
      <source>AP common</source>
      <translation>常见类 AP</translation>
    </message>
    <message>
      <source>AP frequent</source>
      <translation>高频类 AP</translation>
    </message>
    <message>
      <source>The labels that are scored: TP + FN.</source>
      <translation>参与评估的标注：TP + FN。</translation>
    </message>
    <message>
      <source>Crowd and difficult labels are not among them.</source>
      <translation>其中不包括群体和困难标注。</translation>
    </message>
    <message>
      <source>Labels, with ignored</source>
      <translation>标注（含忽略的）</translation>
    </message>
    <message>
      <source>The ground-truth boxes.</source>
      <translation>真值框。</translation>
    </message>
    <message>
      <source>Crowd and difficult labels are among them, but are neither found nor missed.</source>
      <translation>其中包括群体和困难标注，但它们既不算检出，也不算漏检。</translation>
    </message>
    <message>
      <source>The model's boxes, at any confidence.</source>
      <translation>模型输出的框，不论置信度。</translation>
    </message>
    <message>
      <source>A file that was cut at a high confidence understates AP.</source>
      <translation>按较高置信度截断的文件会使 AP 被低估。</translation>
    </message>
    <message>
      <source>The area under the smoothed precision-recall curve at the current IoU, averaged over classes.</source>
      <translation>当前 IoU 下平滑后的 PR 曲线下面积，对各类别取平均。</translation>
    </message>
    <message>
      <source>It ignores the confidence threshold. A class without labels stays out of the mean.</source>
      <translation>它与置信度阈值无关。没有标注的类别不计入平均。</translation>
    </message>
    <message>
      <source>mAP50</source>
      <translation>mAP50</translation>
    </message>
    <message>
      <source>AP at IoU 0.50.</source>
      <translation>IoU 为 0.50 时的 AP。</translation>
    </message>
    <message>
      <source>It forgives loose boxes, and differs between protocols.</source>
      <translation>它对不够贴合的框较宽容，且因协议而异。</translation>
    </message>
    <message>
      <source>mAP75</source>
      <translation>mAP75</translation>
    </message>
    <message>
      <source>AP at IoU 0.75.</source>
      <translation>IoU 为 0.75 时的 AP。</translation>
    </message>
    <message>
      <source>On small objects, one pixel of label noise can decide it.</source>
      <translation>对于小目标，一个像素的标注误差就可能左右结果。</translation>
    </message>
    <message>
      <source>mAP50-95</source>
      <translation>mAP50-95</translation>
    </message>
    <message>
      <source>The mean of AP at IoU 0.50, 0.55, … 0.95.</source>
      <translation>IoU 为 0.50、0.55、…、0.95 时 AP 的平均值。</translation>
    </message>
    <message>
      <source>Its upper thresholds measure the labels' tightness as much as the model's.</source>
      <translation>其较高的阈值既衡量模型，也同样衡量标注是否贴合。</translation>
    </message>
    <message>
      <source>AP small</source>
      <translation>小目标 AP</translation>
    </message>
    <message>
      <source>mAP50-95 on objects of up to 32² pixels.</source>
      <translation>面积不超过 32² 像素的目标的 mAP50-95。</translation>
    </message>
    <message>
      <source>AP medium</source>
      <translation>中目标 AP</translation>
    </message>
    <message>
      <source>mAP50-95 on objects of 32² to 96² pixels.</source>
      <translation>面积为 32² 到 96² 像素的目标的 mAP50-95。</translation>
    </message>
    <message>
      <source>AP large</source>
      <translation>大目标 AP</translation>
    </message>
    <message>
      <source>mAP50-95 on objects of 96² pixels or more.</source>
      <translation>面积不小于 96² 像素的目标的 mAP50-95。</translation>
    </message>
    <message>
      <source>AR@1</source>
      <translation>AR@1</translation>
    </message>
    <message>
      <source>Recall with the best prediction of each image and class, averaged over IoU 0.50 to 0.95.</source>
      <translation>每图每类只取最高分预测时的召回率，对 IoU 0.50 到 0.95 取平均。</translation>
    </message>
    <message>
      <source>It cannot reach 1 where an image holds two objects of a class.</source>
      <translation>若一张图像中有两个同类目标，它就达不到 1。</translation>
    </message>
    <message>
      <source>AR@10</source>
      <translation>AR@10</translation>
    </message>
    <message>
      <source>Recall with the ten best predictions of each image and class, averaged over IoU 0.50 to 0.95.</source>
      <translation>每图每类取分数最高的十个预测时的召回率，对 IoU 0.50 到 0.95 取平均。</translation>
    </message>
    <message>
      <source>It cannot reach 1 where an image holds more than ten objects of a class.</source>
      <translation>若一张图像中同类目标超过十个，它就达不到 1。</translation>
    </message>
    <message>
      <source>AR</source>
      <translation>AR</translation>
    </message>
    <message>
      <source>Recall with all predictions within the cap, averaged over IoU 0.50 to 0.95.</source>
      <translation>取上限内全部预测时的召回率，对 IoU 0.50 到 0.95 取平均。</translation>
    </message>
    <message>
      <source>AR50</source>
      <translation>AR50</translation>
    </message>
    <message>
      <source>Recall at IoU 0.50, with all predictions within the cap.</source>
      <translation>取上限内全部预测时，IoU 0.50 下的召回率。</translation>
    </message>
    <message>
      <source>AR75</source>
      <translation>AR75</translation>
    </message>
    <message>
      <source>Recall at IoU 0.75, with all predictions within the cap.</source>
      <translation>取上限内全部预测时，IoU 0.75 下的召回率。</translation>
    </message>
    <message>
      <source>AR small</source>
      <translation>小目标 AR</translation>
    </message>
    <message>
      <source>AR on objects of up to 32² pixels.</source>
      <translation>面积不超过 32² 像素的目标的 AR。</translation>
    </message>
    <message>
      <source>AR medium</source>
      <translation>中目标 AR</translation>
    </message>
    <message>
      <source>AR on objects of 32² to 96² pixels.</source>
      <translation>面积为 32² 到 96² 像素的目标的 AR。</translation>
    </message>
    <message>
      <source>AR large</source>
      <translation>大目标 AR</translation>
    </message>
    <message>
      <source>AR on objects of 96² pixels or more.</source>
      <translation>面积不小于 96² 像素的目标的 AR。</translation>
    </message>
    <message>
      <source>True positives: confident predictions that match a free label of their class.</source>
      <translation>正确检出：达到置信度阈值，且匹配到同类未匹配标注的预测。</translation>
    </message>
    <message>
      <source>Each label can be matched only once.</source>
      <translation>每个标注只能匹配一次。</translation>
    </message>
    <message>
      <source>False positives: confident predictions that match no free label of their class.</source>
      <translation>误检：达到置信度阈值，但没有同类未匹配标注可匹配的预测。</translation>
    </message>
    <message>
      <source>An object that nobody labelled shows up as an FP.</source>
      <translation>漏标的目标会表现为 FP。</translation>
    </message>
    <message>
      <source>False negatives: labels that no confident prediction matches.</source>
      <translation>漏检：没有被任何达到置信度阈值的预测匹配到的标注。</translation>
    </message>
    <message>
      <source>A loose or wrong-class prediction counts twice: as an FP and as an FN.</source>
      <translation>定位不准或类别错误的预测会计两次：一个 FP 和一个 FN。</translation>
    </message>
    <message>
      <source>TP / (TP + FP).</source>
      <translation>TP / (TP + FP)。</translation>
    </message>
    <message>
      <source>Overall, it pools the boxes, so frequent classes dominate. Ultralytics averages classes instead.</source>
      <translation>总体值汇总所有框，因此由常见类别主导。Ultralytics 则是对各类别取平均。</translation>
    </message>
    <message>
      <source>TP / (TP + FN).</source>
      <translation>TP / (TP + FN)。</translation>
    </message>
    <message>
      <source>Lowering the confidence threshold tends to raise it, at the cost of precision.</source>
      <translation>降低置信度阈值通常会提高它，但会牺牲精确率。</translation>
    </message>
    <message>
      <source>2·TP / (2·TP + FP + FN), the harmonic mean of precision and recall.</source>
      <translation>2·TP / (2·TP + FP + FN)，即精确率和召回率的调和平均。</translation>
    </message>
    <message>
      <source>It weighs a miss and a false alarm equally, which your application may not.</source>
      <translation>它同等看待漏检和误检，而您的应用未必如此。</translation>
    </message>
    <message>
      <source>F-beta</source>
      <translation>F-beta</translation>
    </message>
    <message>
      <source>(1 + β²)·TP / ((1 + β²)·TP + β²·FN + FP).</source>
      <translation>(1 + β²)·TP / ((1 + β²)·TP + β²·FN + FP)。</translation>
    </message>
    <message>
      <source>A beta above 1 favours recall. Scores at different betas cannot be compared.</source>
      <translation>β 大于 1 时偏重召回率。不同 β 下的分数不可比较。</translation>
    </message>
    <message>
      <source>Break-even</source>
      <translation>平衡点</translation>
    </message>
    <message>
      <source>The precision where it equals recall: with as many predictions kept as there are labels.</source>
      <translation>精确率等于召回率时的值，此时保留的预测数等于标注数。</translation>
    </message>
    <message>
      <source>It is undefined where there are fewer predictions than labels.</source>
      <translation>预测少于标注时无定义。</translation>
    </message>
    <message>
      <source>Mean IoU</source>
      <translation>平均 IoU</translation>
    </message>
    <message>
      <source>The mean IoU of the TPs.</source>
      <translation>所有 TP 的平均 IoU。</translation>
    </message>
    <message>
      <source>Raising the IoU threshold raises it, by dropping the loose boxes.</source>
      <translation>提高 IoU 阈值会排除不够贴合的框，从而抬高它。</translation>
    </message>
    <message>
      <source>Image TN</source>
      <translation>图像级 TN</translation>
    </message>
    <message>
      <source>True negatives: images that lack the class and have no confident prediction of it.</source>
      <translation>真阴性：不含该类别，也没有该类别达到置信度阈值的预测的图像。</translation>
    </message>
    <message>
      <source>The share of the images holding the class that have a TP of it.</source>
      <translation>含该类别的图像中，有该类别 TP 的图像占比。</translation>
    </message>
    <message>
      <source>One TP is enough, however many objects were missed.</source>
      <translation>有一个 TP 即可，不论漏检了多少目标。</translation>
    </message>
    <message>
      <source>Image specificity</source>
      <translation>图像级特异度</translation>
    </message>
    <message>
      <source>TN / the images that lack the class.</source>
      <translation>TN / 不含该类别的图像数。</translation>
    </message>
    <message>
      <source>It is undefined where every image holds the class.</source>
      <translation>所有图像都含该类别时无定义。</translation>
    </message>
    <message>
      <source>The false positive rate: 1 − specificity.</source>
      <translation>假阳性率：1 − 特异度。</translation>
    </message>
    <message>
      <source>FPs on images that hold the class do not count.</source>
      <translation>含该类别的图像上的 FP 不计入。</translation>
    </message>
    <message>
      <source>Image accuracy</source>
      <translation>图像级准确率</translation>
    </message>
    <message>
      <source>(Images found + TN) / all images.</source>
      <translation>（检出的图像数 + TN）/ 图像总数。</translation>
    </message>
    <message>
      <source>Image error rate</source>
      <translation>图像级错误率</translation>
    </message>
    <message>
      <source>1 − accuracy.</source>
      <translation>1 − 准确率。</translation>
    </message>
    <message>
      <source>Image AUC</source>
      <translation>图像级 AUC</translation>
    </message>
    <message>
      <source>The area under the image ROC: how often an image with the class outscores one without.</source>
      <translation>图像级 ROC 曲线下面积：含该类别的图像得分高于不含该类别的图像的概率。</translation>
    </message>
    <message>
      <source>Many easy images without the class raise it.</source>
      <translation>大量不含该类别的简单图像会抬高它。</translation>
    </message>
    <message>
      <source>FROC AUC</source>
      <translation>FROC AUC</translation>
    </message>
    <message>
      <source>The mean recall from 0 to 8 FPs per image.</source>
      <translation>每图 0 到 8 个 FP 范围内的平均召回率。</translation>
    </message>
    <message>
      <source>Most of that range is far more FPs than a deployment would accept.</source>
      <translation>该范围的大部分远超实际部署能接受的 FP 数。</translation>
    </message>
    <message>
      <source>Box AUC</source>
      <translation>框级 AUC</translation>
    </message>
    <message>
      <source>The area under the box ROC: how often a TP outscores an FP.</source>
      <translation>框级 ROC 曲线下面积：TP 得分高于 FP 的概率。</translation>
    </message>
    <message>
      <source>It ignores misses, and junk boxes raise it. Never rank models by it.</source>
      <translation>它不考虑漏检，垃圾框还会抬高它。切勿用它给模型排名。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/metrics/protocols.py</name>
    <message>
      <source>There is no protocol {name!r}. Choose one of: {names}.</source>
      <translation>没有协议 {name!r}。可选：{names}。</translation>
    </message>
    <message>
      <source>The cap on predictions cannot be negative; 0 means no cap.</source>
      <translation>预测数上限不能为负数；0 表示不限。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/metrics/scorer.py</name>
    <message>
      <source>any class</source>
      <translation>任意类别</translation>
    </message>
  </context>
  <context>
    <name>reviewer/metrics/scores.py</name>
    <message>
      <source>The IoU threshold must be above 0 and at most 1, not {value}.</source>
      <translation>IoU 阈值必须大于 0 且不超过 1，不能是 {value}。</translation>
    </message>
    <message>
      <source>Class-blind scoring takes one confidence threshold, not one for each class.</source>
      <translation>不区分类别的评分只能使用一个置信度阈值，不能按类别设置。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/metrics/shape_choice.py</name>
    <message>
      <source>Labels with no readable mask are scored as their filled box: {n}.</source>
      <translation>没有可读掩码的标注按填满的框评分：{n}。</translation>
    </message>
    <message>
      <source>Predictions with no readable mask are scored as their filled box: {n}.</source>
      <translation>没有可读掩码的预测按填满的框评分：{n}。</translation>
    </message>
    <message>
      <source>The labels and the predictions cannot be compared by {shape}, since they do not all have it. Set --shape to one of: {choices}.</source>
      <translation>标注和预测并非都有{shape}，无法按它比较。请将 --shape 设为以下之一：{choices}。</translation>
    </message>
    <message>
      <source>Labels with no labelled keypoint are ignored: {n}.</source>
      <translation>没有任何已标关键点的标注被忽略：{n}。</translation>
    </message>
    <message>
      <source>Predictions that lack the labels' number of keypoints match no label: {n}.</source>
      <translation>关键点数量与标注不同的预测不会匹配任何标注：{n}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/advice.py</name>
    <message>
      <source>Find out how those images or their labels differ, and add training images like them.</source>
      <translation>查明这些图像或其标注有何不同，并补充类似的训练图像。</translation>
    </message>
    <message>
      <source>See whether the FPs there are real objects, and train on the others as background.</source>
      <translation>查看这些 FP 是否为真实目标，其余的作为背景加入训练。</translation>
    </message>
    <message>
      <source>Add training examples of this kind.</source>
      <translation>补充此类训练样本。</translation>
    </message>
    <message>
      <source>Check that the classes are labelled consistently, then add examples of those it mixes up.</source>
      <translation>检查各类别的标注是否一致，再补充易混淆类别的样本。</translation>
    </message>
    <message>
      <source>Check that the labels are drawn by one rule, then try a larger input size.</source>
      <translation>检查标注是否按统一规范绘制，再尝试更大的输入尺寸。</translation>
    </message>
    <message>
      <source>Look at the places where objects of different classes overlap, and add examples of them.</source>
      <translation>查看不同类别的目标相互重叠之处，并补充这类样本。</translation>
    </message>
    <message>
      <source>Lower the IoU threshold of non-maximum suppression.</source>
      <translation>降低 NMS 的 IoU 阈值。</translation>
    </message>
    <message>
      <source>Label those that are real objects, and train on the others as background.</source>
      <translation>是真实目标的补上标注，其余的作为背景加入训练。</translation>
    </message>
    <message>
      <source>Check that these labels are right, then add training images that look like them.</source>
      <translation>检查这些标注是否正确，再补充与之相似的训练图像。</translation>
    </message>
    <message>
      <source>Keep each scene in one split, and train again. The Copies view can write such a split.</source>
      <translation>把每个场景只放在一个划分中，然后重新训练。“重复图片”视图可以生成这样的划分。</translation>
    </message>
    <message>
      <source>Label more examples of those classes before you trust their AP, or the mean.</source>
      <translation>先为这些类别标注更多样本，再采信它们的 AP 或平均值。</translation>
    </message>
    <message>
      <source>Check that the labels and the model agree on angles, coordinates and keypoint order.</source>
      <translation>检查标注与模型对角度、坐标和关键点顺序的约定是否一致。</translation>
    </message>
    <message>
      <source>Check this class's labels first, then give it more training images.</source>
      <translation>先检查该类别的标注，再为它补充训练图像。</translation>
    </message>
    <message>
      <source>See whether those images are really background, or were never labelled.</source>
      <translation>请确认这些图像确实是背景，还是从未标注过。</translation>
    </message>
    <message>
      <source>Check that the two are labelled consistently, or merge them if the difference does not matter.</source>
      <translation>检查两者的标注是否一致；若无需区分，可将其合并。</translation>
    </message>
    <message>
      <source>If a miss costs more than a false alarm, lower the threshold. That needs no retraining.</source>
      <translation>如果漏检的代价高于误检，请降低阈值。这无需重新训练。</translation>
    </message>
    <message>
      <source>Add training examples like those that the model is unsure of, or train longer.</source>
      <translation>补充与模型把握不大的目标相似的训练样本，或延长训练。</translation>
    </message>
    <message>
      <source>Check that objects cut off by the edge are labelled by one rule, then train on such places.</source>
      <translation>检查被图像边缘截断的目标是否按同一规则标注，再补充此类训练样本。</translation>
    </message>
    <message>
      <source>Check that objects of that size are labelled, or drop such predictions in deployment.</source>
      <translation>检查这种大小的目标是否都已标注，或在部署时滤掉此类预测。</translation>
    </message>
    <message>
      <source>Choose an input size that suits these objects, and add training examples of this size.</source>
      <translation>选择适合这些目标的输入尺寸，并补充这种大小的训练样本。</translation>
    </message>
    <message>
      <source>Add training examples of this shape, and check the anchors if the model has any.</source>
      <translation>补充这种形状的训练样本；若模型使用锚框，请一并检查。</translation>
    </message>
    <message>
      <source>Rotate the training images through all angles in augmentation.</source>
      <translation>在数据增强中对训练图像做全角度旋转。</translation>
    </message>
    <message>
      <source>Add training examples that are partly hidden or cut off, or crop more in augmentation.</source>
      <translation>增加部分遮挡或被截断的训练样本，或在数据增强中加大裁剪。</translation>
    </message>
    <message>
      <source>Add training examples with objects there, or shift and crop more in augmentation.</source>
      <translation>补充目标位于该位置的训练样本，或在数据增强中加大平移和裁剪。</translation>
    </message>
    <message>
      <source>Add crowded scenes to the training set, and check that non-maximum suppression keeps neighbours.</source>
      <translation>在训练集中补充密集场景，并检查 NMS 是否保留了相邻目标。</translation>
    </message>
    <message>
      <source>Add training images in such light, or vary the exposure more in augmentation.</source>
      <translation>补充这种光照下的训练图像，或在数据增强中加大曝光变化。</translation>
    </message>
    <message>
      <source>Improve the focus or the shutter speed, or add blur to the augmentation.</source>
      <translation>改善对焦或快门速度，或在数据增强中加入模糊。</translation>
    </message>
    <message>
      <source>Find out how that folder's images or labels differ, and cover it in the training set.</source>
      <translation>查明该文件夹的图像或标注有何不同，并在训练集中加以覆盖。</translation>
    </message>
    <message>
      <source>Check that the labels are drawn by one rule, then rotate the images more in augmentation.</source>
      <translation>检查标注是否遵循同一规则，再在数据增强中加大旋转。</translation>
    </message>
    <message>
      <source>Check that the labels treat holes and hidden parts by one rule, then try a larger input size.</source>
      <translation>检查标注对孔洞和遮挡部分的处理是否一致，再尝试更大的输入尺寸。</translation>
    </message>
    <message>
      <source>See which keypoints fail most, and check that flips in augmentation swap left and right.</source>
      <translation>查看哪些关键点出错最多，并检查数据增强中的翻转是否交换了左右。</translation>
    </message>
    <message>
      <source>Some errors may be in the labels: {total} are suspect, {count} of them strongly.</source>
      <translation>部分错误可能出在标注上：有 {total} 个可疑标注，其中 {count} 个高度可疑。</translation>
    </message>
    <message>
      <source>A confidence threshold of {conf:g} would raise F{beta:g} from {now:.1f} to {best:.1f}.</source>
      <translation>将置信度阈值设为 {conf:g}，可使 F{beta:g} 从 {now:.1f} 提高到 {best:.1f}。</translation>
    </message>
    <message>
      <source>Confirm it on other images, then deploy with it. That needs no retraining.</source>
      <translation>先在其他图像上验证，再用于部署。这无需重新训练。</translation>
    </message>
    <message>
      <source>Check the suspect labels before you retrain.</source>
      <translation>重新训练前，请先检查可疑标注。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/content.py</name>
    <message>
      <source>A filter limits this report to {some} of {total} images.</source>
      <translation>经筛选，本报告只涵盖 {total} 张图像中的 {some} 张。</translation>
    </message>
    <message>
      <source>The figures cover all {total} images; the lists and pictures, {some} of them.</source>
      <translation>各项指标涵盖全部 {total} 张图像；列表和图片只涵盖其中 {some} 张。</translation>
    </message>
    <message>
      <source>Without the filter, {figure} is {value:.1f}.</source>
      <translation>不筛选时，{figure} 为 {value:.1f}。</translation>
    </message>
    <message>
      <source>A report needs predictions. Open some, or run a model.</source>
      <translation>生成报告需要预测。请打开预测或运行模型。</translation>
    </message>
    <message>
      <source>The filter does not fit this dataset.</source>
      <translation>筛选条件不适用于此数据集。</translation>
    </message>
    <message>
      <source>This report covers only the class {name}.</source>
      <translation>本报告只涵盖类别 {name}。</translation>
    </message>
    <message>
      <source>The run covers {some} of the {total} images.</source>
      <translation>预测结果覆盖 {total} 张图像中的 {some} 张。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/destination.py</name>
    <message>
      <source>{path} is one of the files under review. Choose another name.</source>
      <translation>{path} 是正在审查的文件之一。请换一个名称。</translation>
    </message>
    <message>
      <source>{path} is not a file. Choose another name.</source>
      <translation>{path} 不是文件。请换一个名称。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/exports.py</name>
    <message>
      <source>Images whose labels could not be read are left out: {n}.</source>
      <translation>标注无法读取的图像已略去：{n} 张。</translation>
    </message>
    <message>
      <source>The hidden classes are left out: {names}.</source>
      <translation>隐藏的类别已略去：{names}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/kinds/html/galleries.py</name>
    <message>
      <source>{change}: {name}</source>
      <translation>{change}：{name}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/kinds/html/matrix.py</name>
    <message>
      <source>Nothing</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Other classes</source>
      <translation>其他类别</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/kinds/md.py</name>
    <message>
      <source>Run {run} on {images} images. Protocol {protocol}, {overlap} {iou:g}, confidence {conf:g}.</source>
      <translation>预测结果 {run}，共 {images} 张图像。协议 {protocol}，{overlap} {iou:g}，置信度 {conf:g}。</translation>
    </message>
    <message>
      <source>Showing {shown} of {total}. The XLSX and JSON reports list them all.</source>
      <translation>显示 {shown}/{total}。XLSX 和 JSON 报告中有完整列表。</translation>
    </message>
    <message>
      <source>Changed labels</source>
      <translation>修改后的标注</translation>
    </message>
    <message>
      <source>Original labels</source>
      <translation>原始标注</translation>
    </message>
    <message>
      <source>Made with reviewer {version} on {date}.</source>
      <translation>由 reviewer {version} 生成于 {date}。</translation>
    </message>
    <message>
      <source>Detection report: {name}</source>
      <translation>检测报告：{name}</translation>
    </message>
    <message>
      <source>Without the leaked photos</source>
      <translation>去掉泄漏图片后</translation>
    </message>
    <message>
      <source>These are the {shown} weakest of {total} classes.</source>
      <translation>这是 {total} 个类别中最弱的 {shown} 个。</translation>
    </message>
    <message>
      <source>In this run</source>
      <translation>在此结果中</translation>
    </message>
    <message>
      <source>Label changes</source>
      <translation>标注更改</translation>
    </message>
    <message>
      <source>What to do next</source>
      <translation>下一步做什么</translation>
    </message>
    <message>
      <source>See the changes.</source>
      <translation>查看更改。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/kinds/xlsx.py</name>
    <message>
      <source>Summary</source>
      <translation>摘要</translation>
    </message>
    <message>
      <source>Beta</source>
      <translation>β</translation>
    </message>
    <message>
      <source>Date</source>
      <translation>日期</translation>
    </message>
    <message>
      <source>Version</source>
      <translation>版本</translation>
    </message>
    <message>
      <source>Figure</source>
      <translation>指标</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>Inputs</source>
      <translation>输入</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>文件数</translation>
    </message>
    <message>
      <source>Loading notes</source>
      <translation>加载提示</translation>
    </message>
    <message>
      <source>Options</source>
      <translation>选项</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/marked_errors.py</name>
    <message>
      <source>{run} gets {fixed} of them right.</source>
      <translation>{run} 做对了其中 {fixed} 个。</translation>
    </message>
    <message>
      <source>Error</source>
      <translation>错误</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/pictures/folders.py</name>
    <message>
      <source>Photos that could not be read are left out: {n}.</source>
      <translation>无法读取的图片已略去：{n} 张。</translation>
    </message>
    <message>
      <source>No installed font has these names, so the captions give their numbers: {names}.</source>
      <translation>已安装的字体都无法显示以下名称，因此框上文字改用其编号：{names}。</translation>
    </message>
    <message>
      <source>None of the photos could be read. Name their folder with --images.</source>
      <translation>所有图片都无法读取。请用 --images 指定其文件夹。</translation>
    </message>
    <message>
      <source>There is nothing to picture, so the folder is empty.</source>
      <translation>没有可导出的图片，因此文件夹为空。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/privacy.py</name>
    <message>
      <source>[folder of {image}]</source>
      <translation>[{image} 所在文件夹]</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/provenance.py</name>
    <message>
      <source>Labels, before the edits</source>
      <translation>标注（修改前）</translation>
    </message>
    <message>
      <source>Model, run on {device}</source>
      <translation>模型（运行于 {device}）</translation>
    </message>
    <message>
      <source>Class list</source>
      <translation>类别列表</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/sheets.py</name>
    <message>
      <source>Image's tags</source>
      <translation>图像的标签</translation>
    </message>
    <message>
      <source>width</source>
      <translation>宽</translation>
    </message>
    <message>
      <source>height</source>
      <translation>高</translation>
    </message>
    <message>
      <source>Label's class</source>
      <translation>标注类别</translation>
    </message>
    <message>
      <source>Predicted class</source>
      <translation>预测类别</translation>
    </message>
    <message>
      <source>Doubt</source>
      <translation>疑点</translation>
    </message>
    <message>
      <source>Reason</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>Suggestion</source>
      <translation>建议</translation>
    </message>
    <message>
      <source>From the model</source>
      <translation>取自模型</translation>
    </message>
    <message>
      <source>First run</source>
      <translation>第一组结果</translation>
    </message>
    <message>
      <source>Second run</source>
      <translation>第二组结果</translation>
    </message>
    <message>
      <source>First</source>
      <translation>第一组</translation>
    </message>
    <message>
      <source>Second</source>
      <translation>第二组</translation>
    </message>
    <message>
      <source>Label</source>
      <translation>标注</translation>
    </message>
    <message>
      <source>Prediction</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>Suggested shape</source>
      <translation>建议的形状</translation>
    </message>
    <message>
      <source>Class before</source>
      <translation>修改前类别</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>修改前</translation>
    </message>
    <message>
      <source>Class after</source>
      <translation>修改后类别</translation>
    </message>
    <message>
      <source>After</source>
      <translation>修改后</translation>
    </message>
    <message>
      <source>Shape before</source>
      <translation>原形状</translation>
    </message>
    <message>
      <source>Shape after</source>
      <translation>新形状</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/signatures.py</name>
    <message>
      <source>{path} holds verdicts or comments that this review does not. Choose another name, or delete it.</source>
      <translation>{path} 含有本次审查中没有的判定或备注。请换一个名称，或删除该文件。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/verdicts.py</name>
    <message>
      <source>Verdict</source>
      <translation>判定</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/wording.py</name>
    <message>
      <source>Model wrong</source>
      <translation>模型错误</translation>
    </message>
    <message>
      <source>Label wrong</source>
      <translation>标注错误</translation>
    </message>
    <message>
      <source>Unsure</source>
      <translation>不确定</translation>
    </message>
    <message>
      <source>Added</source>
      <translation>已添加</translation>
    </message>
    <message>
      <source>Removed</source>
      <translation>已删除</translation>
    </message>
    <message>
      <source>Class and box changed</source>
      <translation>类别和框已更改</translation>
    </message>
    <message>
      <source>Class changed</source>
      <translation>类别已更改</translation>
    </message>
    <message>
      <source>Box changed</source>
      <translation>框已更改</translation>
    </message>
    <message>
      <source>Class and shape changed</source>
      <translation>类别和形状已更改</translation>
    </message>
    <message>
      <source>Shape changed</source>
      <translation>形状已更改</translation>
    </message>
    <message>
      <source>Flag changed</source>
      <translation>标记已更改</translation>
    </message>
    <message>
      <source>Labels changed: {count} ({added} added, {removed} removed, {edited} edited).</source>
      <translation>已更改 {count} 个标注（添加 {added} 个，删除 {removed} 个，修改 {edited} 个）。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/report/writing.py</name>
    <message>
      <source>{name} is no kind of report. End the name with one of: {kinds}.</source>
      <translation>{name} 不是支持的报告类型。文件名应以下列之一结尾：{kinds}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/calls/editing.py</name>
    <message>
      <source>Change a label</source>
      <translation>更改标注</translation>
    </message>
    <message>
      <source>Remove a label</source>
      <translation>删除标注</translation>
    </message>
    <message>
      <source>Revert a change</source>
      <translation>还原更改</translation>
    </message>
    <message>
      <source>Restore the originals</source>
      <translation>恢复原始标注</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/calls/files.py</name>
    <message>
      <source>Merge {name}</source>
      <translation>合并 {name}</translation>
    </message>
    <message>
      <source>Keep either "mine" or "theirs".</source>
      <translation>请选择保留 "mine" 或 "theirs"。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/calls/looking.py</name>
    <message>
      <source>The dataset is large, so its classes are checked from the pixels only with --pixels.</source>
      <translation>数据集较大，仅在指定 --pixels 时才按外观检查类别。</translation>
    </message>
    <message>
      <source>Classes are checked from the pixels, by {source}.</source>
      <translation>已按外观检查类别，依据：{source}。</translation>
    </message>
    <message>
      <source>The number to find must be 1 or more, not {value}.</source>
      <translation>要查找的数量不能小于 1，当前为 {value}。</translation>
    </message>
    <message>
      <source>There are no photos, so classes cannot be checked from the pixels.</source>
      <translation>没有图片，无法按外观检查类别。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/calls/marking.py</name>
    <message>
      <source>Mark the image unreviewed</source>
      <translation>将图像标为未审查</translation>
    </message>
    <message>
      <source>A verdict is one of: {names}.</source>
      <translation>判定必须是以下之一：{names}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/calls/running.py</name>
    <message>
      <source>A run needs a name.</source>
      <translation>预测结果需要一个名称。</translation>
    </message>
    <message>
      <source>The split “{split}” is not shown.</source>
      <translation>划分“{split}”当前未显示。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/calls/slicing.py</name>
    <message>
      <source>The filter is {filter}.</source>
      <translation>筛选条件为 {filter}。</translation>
    </message>
    <message>
      <source>The filter is {filter}: it ignores other labels, but no FP.</source>
      <translation>筛选条件为 {filter}：忽略其他标注，但 FP 全部计入。</translation>
    </message>
    <message>
      <source>Tag</source>
      <translation>标签</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/edits/geometry.py</name>
    <message>
      <source>A box needs a width and a height above zero.</source>
      <translation>框的宽和高必须大于零。</translation>
    </message>
    <message>
      <source>A shape needs an area above zero.</source>
      <translation>形状的面积必须大于零。</translation>
    </message>
    <message>
      <source>This label's box follows its keypoints, so one must stay labelled.</source>
      <translation>此标注的框由其关键点决定，因此至少要保留一个已标注的关键点。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/edits/label_files.py</name>
    <message>
      <source>Another program has changed {path}. Reload, then try again.</source>
      <translation>其他程序更改了 {path}。请重新加载后再试。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/edits/recorder.py</name>
    <message>
      <source>The window has unsaved edits to an earlier {path}. Resolve them there first.</source>
      <translation>窗口中有针对旧版 {path} 的未保存修改。请先在窗口中处理。</translation>
    </message>
    <message>
      <source>Saved edits</source>
      <translation>已保存的修改</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/edits/validate.py</name>
    <message>
      <source>A name, title or comment must be text, not {value}.</source>
      <translation>名称、标题或备注必须是文本，不能是 {value}。</translation>
    </message>
    <message>
      <source>A class needs a name, on one line.</source>
      <translation>类别必须有名称，且不能换行。</translation>
    </message>
    <message>
      <source>A tag needs 1 to {most} characters of text.</source>
      <translation>标签须为 1 到 {most} 个字符的文本。</translation>
    </message>
    <message>
      <source>A box needs four finite numbers: x, y, width and height.</source>
      <translation>框需要四个有限数值：x、y、宽和高。</translation>
    </message>
    <message>
      <source>A new label takes the id -1, not {id}.</source>
      <translation>新标注的 ID 应为 -1，而不是 {id}。</translation>
    </message>
    <message>
      <source>A label cannot move to another image. Remove it and add a new one.</source>
      <translation>标注不能移到另一张图像。请删除后重新添加。</translation>
    </message>
    <message>
      <source>This format cannot store whether a label is difficult.</source>
      <translation>此格式无法存储标注的困难标记。</translation>
    </message>
    <message>
      <source>This format cannot store whether a label is a crowd.</source>
      <translation>此格式无法存储标注的群体标记。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/errors.py</name>
    <message>
      <source>Nothing was saved, because another program has changed these files: {names}. Reload them, or keep your version with a backup of theirs.</source>
      <translation>未保存任何内容，因为其他程序更改了这些文件：{names}。请重新加载，或保留您的版本并备份对方的版本。</translation>
    </message>
    <message>
      <source>A save had been interrupted. Its edits to files outside the dataset or split that you opened are kept until you save again:
{places}</source>
      <translation>上次保存被中断。其中对您打开的数据集或划分之外文件的修改已保留，待您再次保存：
{places}</translation>
    </message>
    <message>
      <source>Nothing was saved, because it would change files outside the dataset or split that you opened:
{places}
Pass allow_outside=True to write there, or save a copy.</source>
      <translation>未保存任何内容，因为这会更改您打开的数据集或划分之外的文件：
{places}
传入 allow_outside=True 可写入该位置，或者保存副本。</translation>
    </message>
    <message>
      <source>The other labels in this file are masks, so this box would be saved as a rectangular mask. Give the label a shape, or pass box_as_mask=True.</source>
      <translation>此文件中的其他标注都是掩码，因此这个框会被保存为矩形掩码。请为该标注提供形状，或传入 box_as_mask=True。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/handoff/conflicts.py</name>
    <message>
      <source>Take a colleague's edits</source>
      <translation>采用同事的修改</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/handoff/file.py</name>
    <message>
      <source>{path} is one of the dataset's own files. Choose another name.</source>
      <translation>{path} 是数据集自身的文件。请换一个名称。</translation>
    </message>
    <message>
      <source>{path} is not an exported review, or is damaged: {reason}</source>
      <translation>{path} 不是导出的审查文件，或已损坏：{reason}</translation>
    </message>
    <message>
      <source>{path} is too large to be an exported review.</source>
      <translation>{path} 过大，不可能是导出的审查文件。</translation>
    </message>
    <message>
      <source>{path} is not an exported review.</source>
      <translation>{path} 不是导出的审查文件。</translation>
    </message>
    <message>
      <source>{path} was written by a newer version of reviewer. Upgrade to open it.</source>
      <translation>{path} 由更新版本的 reviewer 写入。请升级后再打开。</translation>
    </message>
    <message>
      <source>{path} is not UTF-8 text, as an exported review is.</source>
      <translation>{path} 不是 UTF-8 文本，而导出的审查文件应当是。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/handoff/marks.py</name>
    <message>
      <source>The verdict is on an edited label, and the label files lack that edit.</source>
      <translation>该判定针对一个已编辑的标注，但标注文件中没有这次编辑。</translation>
    </message>
    <message>
      <source>{image}: {reason}</source>
      <translation>{image}：{reason}</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/handoff/merge.py</name>
    <message>
      <source>It conflicts with your edit in a hidden class. Show that, and merge again.</source>
      <translation>它与你在隐藏类别中的修改冲突。请显示该类别，然后重新合并。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/handoff/names.py</name>
    <message>
      <source>Several splits have an image of this name. Show only its own, and merge again.</source>
      <translation>多个划分中都有同名图像。请只显示它所属的划分，然后重新合并。</translation>
    </message>
    <message>
      <source>The dataset has no image {image}.</source>
      <translation>数据集中没有图像 {image}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/marks/verdicts.py</name>
    <message>
      <source>Verdicts are kept, and shown again when their class is: {n} ({names}).</source>
      <translation>这些判定已保留，其类别显示时会再次出现：{n}（{names}）。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/picking.py</name>
    <message>
      <source>Boxes of classes that the dataset lacks are ignored: {n}.</source>
      <translation>已忽略类别不在数据集中的框：{n} 个。</translation>
    </message>
    <message>
      <source>No photo is picked, so there is nothing to export.</source>
      <translation>没有选中任何图片，无可导出的内容。</translation>
    </message>
    <message>
      <source>The folder and the dataset may have {limit} photos between them, and these are {n}.</source>
      <translation>文件夹和数据集合计最多 {limit} 张图片，现有 {n} 张。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/projection.py</name>
    <message>
      <source>“{name}” stands for several classes in the files: {members}. Open the dataset without this merge to choose one.</source>
      <translation>“{name}”对应文件中的多个类别：{members}。请在不合并这些类别的情况下打开数据集，再选择其一。</translation>
    </message>
    <message>
      <source>There is no class {name}. Add it first.</source>
      <translation>没有类别 {name}。请先添加。</translation>
    </message>
    <message>
      <source>There is no label with the id {id}.</source>
      <translation>没有 ID 为 {id} 的标注。</translation>
    </message>
    <message>
      <source>A change needs a label before it or after it.</source>
      <translation>一项更改的前后至少要有一个标注。</translation>
    </message>
    <message>
      <source>The class “{name}” is hidden.</source>
      <translation>类别“{name}”已隐藏。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/replay.py</name>
    <message>
      <source>Unsaved edits left out because their images, labels or classes have changed: {count}.</source>
      <translation>因图像、标注或类别已变化而未应用的未保存修改：{count}。</translation>
    </message>
    <message>
      <source>Unsaved edits</source>
      <translation>未保存的修改</translation>
    </message>
    <message>
      <source>Unsaved edits in the window are not included: {count}.</source>
      <translation>未包含窗口中未保存的修改：{count} 项。</translation>
    </message>
    <message>
      <source>A save had been interrupted, and is now finished.</source>
      <translation>上次保存曾被中断，现已完成。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/runs/scoring.py</name>
    <message>
      <source>{path} is no longer there. Put it back, or remove this run.</source>
      <translation>{path} 已不存在。请将其放回，或移除此预测结果。</translation>
    </message>
    <message>
      <source>Images that this run has no predictions for are not scored: {n}, in {splits}.</source>
      <translation>此预测结果未覆盖的图像不参与评分：{n} 张，位于 {splits}。</translation>
    </message>
    <message>
      <source>There is no run {index}. They are counted from 0.</source>
      <translation>没有编号为 {index} 的预测结果。编号从 0 开始。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/saving/copy.py</name>
    <message>
      <source>A copy can be saved as: {names}.</source>
      <translation>副本可保存为：{names}。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/saving/journal.py</name>
    <message>
      <source>Cannot save {path}: {reason}. Your edits are kept.</source>
      <translation>无法保存 {path}：{reason}。您的修改仍然保留。</translation>
    </message>
    <message>
      <source>Labels were saved, but {path} cannot be removed: {reason}. Delete it before you train, or training may use the old labels.</source>
      <translation>标注已保存，但无法删除 {path}：{reason}。请在训练前删除它，否则训练可能会使用旧的标注。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/saving/save.py</name>
    <message>
      <source>Read-only files were not saved, and their edits are kept: {count}, such as {path}. The other files were saved.</source>
      <translation>只读文件未保存，其修改已保留：{count} 个，例如 {path}。其他文件已保存。</translation>
    </message>
    <message>
      <source>{path} is read-only, so new classes and the label files that use them were not saved. Those edits are kept.</source>
      <translation>{path} 是只读的，因此新类别以及用到它们的标注文件未保存。这些修改已保留。</translation>
    </message>
    <message>
      <source>Another program changed {path} during the save. Its edits are still unsaved.</source>
      <translation>保存期间其他程序更改了 {path}。对它的修改仍未保存。</translation>
    </message>
    <message>
      <source>Labels in this format cannot be changed in place. Save a copy instead.</source>
      <translation>此格式的标注无法原位修改。请改为保存副本。</translation>
    </message>
    <message>
      <source>Round to whole pixels</source>
      <translation>取整到整数像素</translation>
    </message>
    <message>
      <source>{path} has no conflict to resolve.</source>
      <translation>{path} 没有需要解决的冲突。</translation>
    </message>
    <message>
      <source>Edits saved by a script</source>
      <translation>由脚本保存的修改</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/state.py</name>
    <message>
      <source>No photo has a label, so precision and recall are undefined, and every prediction counts as an FP. To choose photos to label, use “Pick photos to label next” or reviewer pick.</source>
      <translation>所有图片都没有标注，因此精确率和召回率无定义，每个预测都计为 FP。要选择待标注的图片，请使用“挑选接下来要标注的图片”或 reviewer pick。</translation>
    </message>
    <message>
      <source>Labels that were edited in two ways, with different classes merged or hidden: {n}. Both edits are kept until you choose one in the window.</source>
      <translation>在合并或隐藏不同类别时被改成两个版本的标注：{n} 个。在窗口中做出选择之前，两个版本都会保留。</translation>
    </message>
    <message>
      <source>A step can hold only edits and marks. Do this before or after it.</source>
      <translation>一个步骤只能包含编辑和标记。请在该步骤之前或之后执行此操作。</translation>
    </message>
    <message>
      <source>Save first: {splits} cannot stay open.</source>
      <translation>请先保存：{splits} 无法保持打开。</translation>
    </message>
    <message>
      <source>This review is closed.</source>
      <translation>此审查已关闭。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/store/database.py</name>
    <message>
      <source>Cannot read the review in {path}: {reason}. Move it away to start afresh.</source>
      <translation>无法读取 {path} 中的审查：{reason}。将其移走即可重新开始。</translation>
    </message>
    <message>
      <source>Cannot record this in {path}: {reason}</source>
      <translation>无法将此操作记录到 {path}：{reason}</translation>
    </message>
    <message>
      <source>Another program is using {path}. Try again in a moment.</source>
      <translation>另一个程序正在使用 {path}。请稍后重试。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/store/other_reviews.py</name>
    <message>
      <source>These images were also reviewed as part of another split or list, and that is kept in {path} (unsaved edits: {edits}, verdicts and marks: {marks}). Open them that way to get it back.</source>
      <translation>这些图像还曾作为另一个划分或列表的一部分被审查，记录保存在 {path}（未保存的修改：{edits}，判定和标记：{marks}）。按原方式打开即可找回。</translation>
    </message>
    <message>
      <source>Other splits have unsaved edits: {splits}. Open them to save those.</source>
      <translation>其他划分中有未保存的修改：{splits}。请打开这些划分后保存。</translation>
    </message>
    <message>
      <source>The review of {old}, which is no longer here, is kept in {path} (unsaved edits: {edits}, verdicts and marks: {marks}). If that is now {new}, give it its old name to get them back.</source>
      <translation>{old} 已不在此处，其审查记录保存在 {path}（未保存的修改：{edits}，判定和标记：{marks}）。如果它现在是 {new}，改回原名即可找回。</translation>
    </message>
    <message>
      <source>The original of this copy has a review of its own (saved edits: {saved}, unsaved edits: {edits}, verdicts and marks: {marks}). Open {path} to go on with it, or to export it and merge it into this one.</source>
      <translation>此副本的原数据集有自己的审查记录（已保存的修改：{saved}，未保存的修改：{edits}，判定和标记：{marks}）。打开 {path} 即可继续，也可将其导出后合并到当前审查。</translation>
    </message>
  </context>
  <context>
    <name>reviewer/review/store/stores.py</name>
    <message>
      <source>Another window or script has changed this review. Reload, then try again.</source>
      <translation>另一个窗口或脚本更改了此审查。请重新加载后再试。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/header.html</name>
    <message>
      <source>Overall quality, where a {shape} need only overlap its label by half.</source>
      <translation>总体质量，{shape}与标注重叠一半即算对。</translation>
    </message>
    <message>
      <source>Overall quality, where a pose need only reach an OKS of 0.5 with its label.</source>
      <translation>总体质量，姿态与标注的 OKS 达到 0.5 即算对。</translation>
    </message>
    <message>
      <source>The same, with more and more exact {shapes} required.</source>
      <translation>同上，但对{shapes}的精度要求逐级提高。</translation>
    </message>
    <message>
      <source>Of the model's {shapes}, the share that are right.</source>
      <translation>模型输出的{shapes}中，正确的占比。</translation>
    </message>
    <message>
      <source>Of the labelled objects, the share that it finds.</source>
      <translation>已标注的目标中，被检出的占比。</translation>
    </message>
    <message>
      <source>Precision and recall, in one figure.</source>
      <translation>综合精确率和召回率的指标。</translation>
    </message>
    <message>
      <source>Detection report</source>
      <translation>检测报告</translation>
    </message>
    <message>
      <source>Leaked photos</source>
      <translation>泄漏图片</translation>
    </message>
    <message>
      <source>{value} on the original labels</source>
      <translation>按原始标注为 {value}</translation>
    </message>
    <message>
      <source>{value} without the leaked photos</source>
      <translation>去掉泄漏图片后为 {value}</translation>
    </message>
    <message>
      <source>Found (TP)</source>
      <translation>检出（TP）</translation>
    </message>
    <message>
      <source>False alarms (FP)</source>
      <translation>误检（FP）</translation>
    </message>
    <message>
      <source>Not found (FN)</source>
      <translation>漏检（FN）</translation>
    </message>
  </context>
  <context>
    <name>resources/report/parts.html</name>
    <message>
      <source>No photo</source>
      <translation>无图片</translation>
    </message>
  </context>
  <context>
    <name>resources/report/report.html</name>
    <message>
      <source>Curves</source>
      <translation>曲线</translation>
    </message>
    <message>
      <source>Examples</source>
      <translation>样例</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>方法</translation>
    </message>
    <message>
      <source>Previous</source>
      <translation>上一个</translation>
    </message>
    <message>
      <source>Next</source>
      <translation>下一个</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/causes.html</name>
    <message>
      <source>An FP and an FN on the same object are one error.</source>
      <translation>同一目标上的 FP 和 FN 算作一个错误。</translation>
    </message>
    <message>
      <source>The gain is the AP at {overlap} {iou:g}, in points, that fixing that type alone would add. It covers predictions of any confidence, and gains do not add up.</source>
      <translation>提升是指只修正该类错误时，{overlap} {iou:g} 下的 AP 可提高的点数。它涵盖所有置信度的预测，各项提升不能相加。</translation>
    </message>
    <message>
      <source>Missed labels are fixed by finding them. TIDE, the published analysis that these types follow, deletes them instead, which gains {points} points.</source>
      <translation>完全漏检按检出这些标注来计算。这些错误类型所依据的公开分析方法 TIDE 则是删除它们，可提高 {points} 个点。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/changes.html</name>
    <message>
      <source>Labels changed: {count}. Every other figure in this report is on the changed labels.</source>
      <translation>已更改 {count} 个标注。本报告的其他指标均基于修改后的标注。</translation>
    </message>
    <message>
      <source>Suggested by a model, which flatters that model: {count}.</source>
      <translation>其中 {count} 个来自模型的建议，这会使该模型的得分偏高。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/classes.html</name>
    <message>
      <source>Weakest first. Counts, precision, recall and F1 are at confidence {conf:g}, which does not change AP.</source>
      <translation>最弱的在前。数量、精确率、召回率和 F1 按置信度 {conf:g} 计算，该阈值不影响 AP。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/comparison.html</name>
    <message>
      <source>Each pair of runs is scored on the images that both cover. An arrow marks a difference that is unlikely to be chance.</source>
      <translation>每两组预测结果在共同覆盖的图像上评估。箭头表示差异不太可能出于偶然。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/confusion.html</name>
    <message>
      <source>Each row is what was labelled, and each column what the model said. Blue is right, and orange is wrong. The last column holds the misses, and the last row the false alarms.</source>
      <translation>每行是标注的类别，每列是模型预测的类别。蓝色为正确，橙色为错误。最后一列是漏检，最后一行是误检。</translation>
    </message>
    <message>
      <source>Predicted</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>Labelled</source>
      <translation>标注</translation>
    </message>
    <message>
      <source>Only the row and the column of {name} are filled.</source>
      <translation>只填写了 {name} 所在的行和列。</translation>
    </message>
    <message>
      <source>The {count} classes with the most errors are shown, and the other {pooled} are pooled.</source>
      <translation>显示错误最多的 {count} 个类别，其余 {pooled} 个合并显示。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/curves.html</name>
    <message>
      <source>What changes as the confidence threshold moves. The ring marks the threshold in use, {conf:g}.</source>
      <translation>各指标随置信度阈值的变化。圆圈标出当前阈值 {conf:g}。</translation>
    </message>
    <message>
      <source>All classes, pooled</source>
      <translation>全部类别汇总</translation>
    </message>
    <message>
      <source>Only the {count} classes with the most labels have curves of their own.</source>
      <translation>只有标注最多的 {count} 个类别有单独的曲线。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/errors.html</name>
    <message>
      <source>The most confident false alarms and the largest misses of each class and type.</source>
      <translation>各类别、各类型中置信度最高的误检和尺寸最大的漏检。</translation>
    </message>
    <message>
      <source>{shown} of the {total} errors are pictured; the CSV and XLSX reports list them all.</source>
      <translation>{total} 个错误中有 {shown} 个配有图片；CSV 和 XLSX 报告中有完整列表。</translation>
    </message>
    <message>
      <source>Showing {shown} of {total}</source>
      <translation>显示 {shown}/{total}</translation>
    </message>
    <message>
      <source>Show {count} more</source>
      <translation>再显示 {count} 个</translation>
    </message>
    <message>
      <source>All types</source>
      <translation>全部类型</translation>
    </message>
    <message>
      <source>False alarm</source>
      <translation>误检</translation>
    </message>
    <message>
      <source>Label not found</source>
      <translation>漏检的标注</translation>
    </message>
    <message>
      <source>Nearby label</source>
      <translation>附近的标注</translation>
    </message>
    <message>
      <source>No error is filed under this class and type. A mix-up is filed under the labelled class.</source>
      <translation>此类别和类型下没有错误。类别混淆归在标注的类别下。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/findings.html</name>
    <message>
      <source>What costs the most, and what to try next.</source>
      <translation>损失最大的问题，以及下一步可以尝试什么。</translation>
    </message>
    <message>
      <source>See the comparison by class.</source>
      <translation>查看各类别的对比。</translation>
    </message>
    <message>
      <source>See them under both runs.</source>
      <translation>查看它们在两个结果中的表现。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/keypoints.html</name>
    <message>
      <source>How well each keypoint is placed on the objects that are found, worst first. A point is misplaced where its own similarity is under 0.5.</source>
      <translation>在已检出的目标上，各关键点的定位情况，最差的在前。单点相似度低于 0.5 即为错位。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/record.html</name>
    <message>
      <source>The same inputs and settings give the same figures.</source>
      <translation>输入和设置相同，得到的指标就相同。</translation>
    </message>
    <message>
      <source>{name}, {count} files</source>
      <translation>{name}，{count} 个文件</translation>
    </message>
    <message>
      <source>Scoring</source>
      <translation>评估</translation>
    </message>
    <message>
      <source>Protocol {protocol}, {overlap} {iou:g}, confidence {conf:g}, beta {beta:g}</source>
      <translation>协议 {protocol}，{overlap} {iou:g}，置信度 {conf:g}，β {beta:g}</translation>
    </message>
    <message>
      <source>What the figures mean</source>
      <translation>指标含义</translation>
    </message>
    <message>
      <source>Object keypoint similarity: how near the predicted keypoints lie to the labelled ones, for an object of that size. It is 1 where they coincide.</source>
      <translation>目标关键点相似度：相对于目标的大小，预测的关键点离标注的关键点有多近。完全重合时为 1。</translation>
    </message>
    <message>
      <source>This protocol uses ProbIoU, which compares two rotated boxes as Gaussian blobs. It is usually higher than the IoU of their areas.</source>
      <translation>此协议使用 ProbIoU，把两个旋转框当作高斯分布来比较。它通常高于按面积计算的 IoU。</translation>
    </message>
    <message>
      <source>The area that two {shapes} share, over the area that they cover. It is 1 where they are the same {shape}.</source>
      <translation>两个{shapes}的交集面积除以并集面积。两个{shape}完全重合时为 1。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/slices.html</name>
    <message>
      <source>How the model does on each kind of object and image. A slice with few labels says little, and is greyed.</source>
      <translation>模型在各种目标和图像上的表现。标注很少的切片参考价值有限，以灰色显示。</translation>
    </message>
    <message>
      <source>In a slice's AP, each class weighs as much as it has labels there.</source>
      <translation>切片的 AP 按各类别在其中的标注数加权。</translation>
    </message>
    <message>
      <source>Brightness and blur are measured on a sample of {count} photos.</source>
      <translation>亮度和模糊度基于抽样的 {count} 张图片测得。</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/suspects.html</name>
    <message>
      <source>Places where the label may be wrong rather than the model, likeliest first. They are guesses until a person has looked.</source>
      <translation>可能是标注出错而非模型出错的地方，可能性高的在前。未经人工查看前只是推测。</translation>
    </message>
    <message>
      <source>The label</source>
      <translation>标注</translation>
    </message>
    <message>
      <source>The suggested {shape}</source>
      <translation>建议的{shape}</translation>
    </message>
  </context>
  <context>
    <name>resources/report/sections/verdicts.html</name>
    <message>
      <source>What a person ruled on looking at the errors. Images marked as reviewed: {count}.</source>
      <translation>人工查看错误后作出的判定。已标为已审查的图像：{count} 张。</translation>
    </message>
  </context>
</TS>

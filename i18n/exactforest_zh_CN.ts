<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- Translated by a language model and not reviewed by a native speaker. Corrections are welcome. -->
<TS version="2.1" language="zh_CN">
<context><name>exactforest</name>
<message><source>(dip direction not stated)</source>
  <translation>（未注明倾向）</translation></message>
<message><source>(interpreted, not measured)</source>
  <translation>（解译，非实测）</translation></message>
<message><source>(marks on the hanging wall)</source>
  <translation>（符号位于上盘）</translation></message>
<message><source>1. Data</source>
  <translation>1. 数据</translation></message>
<message><source>2. Evidence</source>
  <translation>2. 证据</translation></message>
<message><source>3. The map</source>
  <translation>3. 地图</translation></message>
<message><source>4. Edit</source>
  <translation>4. 编辑</translation></message>
<message><source>5. Export</source>
  <translation>5. 导出</translation></message>
<message><source>60 to 80%</source>
  <translation>60% 至 80%</translation></message>
<message><source>80% or more</source>
  <translation>80% 及以上</translation></message>
<message><source>A CSV file with the columns name and unit, which gives the old map's units the prediction's names.</source>
  <translation>含 name 和 unit 列的 CSV 文件，将旧图单元对应到预测图的名称。</translation></message>
<message><source>A CSV file with the columns name, unit, colour, role (binding, training or ignored) and order.</source>
  <translation>含 name、unit、colour、role（binding、training 或 ignored）和 order 列的 CSV 文件。</translation></message>
<message><source>A GeoPackage in which x is metres along the line, and y is elevation in metres.</source>
  <translation>一个 GeoPackage，其中 x 为沿线距离（米），y 为高程（米）。</translation></message>
<message><source>A GeoPackage of polygons with both classes and the area.</source>
  <translation>含两种类别及面积的多边形 GeoPackage。</translation></message>
<message><source>A GeoPackage with every hole and its status.</source>
  <translation>含每个钻孔及其状态的 GeoPackage。</translation></message>
<message><source>A GeoPackage with the layers units and contacts, and any faults; or targets, for a map of values.</source>
  <translation>包含 units 和 contacts 图层及断层（如有）的 GeoPackage；数值图则为 targets。</translation></message>
<message><source>A GeoPackage with the polygons, a table of their statistics, and any connections.</source>
  <translation>包含多边形、其统计表及连通关系（如有）的 GeoPackage。</translation></message>
<message><source>A GeoPackage, or a GPX file for a GPS receiver.</source>
  <translation>GeoPackage，或供 GPS 接收机使用的 GPX 文件。</translation></message>
<message><source>A GeoTIFF with one named band for each.</source>
  <translation>一个 GeoTIFF，每个变量对应一个带名称的波段。</translation></message>
<message><source>A GeoTIFF with the elevation of each contact and its standard deviation, in metres. It needs no line.</source>
  <translation>包含各界面高程及其标准差（米）的 GeoTIFF。不需要剖面线。</translation></message>
<message><source>A PNG, SVG or PDF file; by default a PNG file beside the section.</source>
  <translation>PNG、SVG 或 PDF 文件；默认为剖面旁的 PNG 文件。</translation></message>
<message><source>A cluster needs the package “distributed”. Install it, or set no scheduler.</source>
  <translation>使用集群需要“distributed”包。请安装，或不设置调度器。</translation></message>
<message><source>A contact is defined where it was observed or samples bracket it, and otherwise graded by the confidence of the prediction.</source>
  <translation>实测界线或两侧均有样本控制的界线为确定界线，其余按预测的把握程度分级。</translation></message>
<message><source>A contact or a fault is a line. Draw one with two vertices or more.</source>
  <translation>界线或断层是一条线。请绘制至少有两个顶点的线。</translation></message>
<message><source>A contact parts two classes. Name a different one on each side.</source>
  <translation>界线分隔两个类别。请为两侧指定不同的类别。</translation></message>
<message><source>A decision tree (CART), pruned by cross-validation. Rules: {rules}.</source>
  <translation>经交叉验证剪枝的决策树（CART）。规则：{rules} 条。</translation></message>
<message><source>A decision tree (cart), Fisher's discriminant, or nearest neighbours (knn).</source>
  <translation>决策树（cart）、费歇尔判别或最近邻（knn）。</translation></message>
<message><source>A dip lies from 0 to 90, also for overturned beds, and may be followed by a compass point: 40 SE.</source>
  <translation>倾角介于 0 到 90 之间（倒转岩层亦然），其后可跟方位：40 SE。</translation></message>
<message><source>A direction is an azimuth from 0 to 360, a bearing such as N30W, or a compass point in N, E, S, W.</source>
  <translation>方向应为 0 到 360 的方位角、N30W 之类的象限角，或用 N、E、S、W 表示的方位。</translation></message>
<message><source>A field that says whether a sample is hard data (yes, 1, binding or blank) or soft data (no, 0, training).</source>
  <translation>说明样本是硬数据（yes、1、binding 或空白）还是软数据（no、0、training）的字段。</translation></message>
<message><source>A number of bins needs equal-width or equal-frequency binning, but “Binning” is {binning}.</source>
  <translation>设置箱数需要选用等宽或等频分箱，但“分箱”为 {binning}。</translation></message>
<message><source>A numeric field that is cut into classes has no alternatives or shares. Leave them unset.</source>
  <translation>切分为类别的数值字段没有备选类别或比例。请不要设置它们。</translation></message>
<message><source>A prediction, not a survey: Exact Forest {version}, method “{method}”, cells of {width} × {height} m.</source>
  <translation>本图为预测而非实测：Exact Forest {version}，方法“{method}”，像元 {width} × {height} 米。</translation></message>
<message><source>A quadrant is a compass point in N, E, S, W, such as SW.</source>
  <translation>象限应为用 N、E、S、W 表示的方位，例如 SW。</translation></message>
<message><source>A radius of {radius:g} m reaches more than the limit of {limit:,} cells. Choose a smaller one.</source>
  <translation>半径 {radius:g} m 覆盖的像元超过上限 {limit:,} 个。请选择更小的半径。</translation></message>
<message><source>A random forest of {trees} trees. Cross-validation chose {predictors_per_split} predictors per split, a sample fraction of {sample_fraction:.2g} and a leaf size of {leaf_size}.</source>
  <translation>由 {trees} 棵树组成的随机森林。交叉验证选定每次分裂 {predictors_per_split} 个预测变量、抽样比例 {sample_fraction:.2g}、叶节点大小 {leaf_size}。</translation></message>
<message><source>A random forest of {trees} trees. Cross-validation chose {predictors_per_split} predictors per split, a sample fraction of {sample_fraction:g} and a leaf size of {leaf_size}.</source>
  <translation>由 {trees} 棵树组成的随机森林。交叉验证选定每次分裂 {predictors_per_split} 个预测变量、抽样比例 {sample_fraction:g}、叶节点大小 {leaf_size}。</translation></message>
<message><source>A raster that marks the cells whose predictors are unlike anything sampled.</source>
  <translation>标出预测变量与所有样本都不相似的像元的栅格。</translation></message>
<message><source>A raster whose cells, extent and CRS the map takes. By default, the predictor with the median cell size.</source>
  <translation>成图采用该栅格的像元、范围和坐标参照系。默认取像元大小居中的预测变量。</translation></message>
<message><source>A raster with one band for each part of each realisation, which honours all hard data.</source>
  <translation>每个实现的每个组分各占一个波段的栅格，各实现均与全部硬数据一致。</translation></message>
<message><source>A raster with one band per realisation, each of which honours all hard data.</source>
  <translation>每个实现一个波段的栅格，各实现均与全部硬数据一致。</translation></message>
<message><source>A reading of bedding is one point. Give it as POINT(x y).</source>
  <translation>一个层理产状是一个点。请以 POINT(x y) 给出。</translation></message>
<message><source>A regression forest of {trees} trees. Cross-validation chose a leaf size of {leaf_size}.</source>
  <translation>由 {trees} 棵树组成的回归森林。交叉验证选定叶节点大小 {leaf_size}。</translation></message>
<message><source>A route needs both a start, as X and Y in the map's CRS, and a length (--distance).</source>
  <translation>路线需要起点（地图坐标系中的 X 和 Y）和长度（--distance）。</translation></message>
<message><source>A second run, in the subfolder bedrock, without the units that the class table marks as cover.</source>
  <translation>在子文件夹 bedrock 中再运行一次，不含类别表标为覆盖层的单元。</translation></message>
<message><source>A section needs a stratigraphic column. Order the units in the class table, and run again.</source>
  <translation>剖面需要地层柱。请在类别表中为单元排序，然后重新运行。</translation></message>
<message><source>A section needs heights. Choose the predictor under “Elevation”, and run again.</source>
  <translation>剖面需要高程。请在“高程”中选择预测变量，然后重新运行。</translation></message>
<message><source>A spatial multinomial logit. Cross-validation chose a latent field with a range of {range:,.0f} m and a standard deviation of {standard_deviation:g}.</source>
  <translation>空间多项 logit 模型。交叉验证选择的潜在场变程为 {range:,.0f} m，标准差为 {standard_deviation:g}。</translation></message>
<message><source>A support vector machine. Cross-validation chose a linear kernel, C = {cost:g}.</source>
  <translation>支持向量机。交叉验证选定线性核，C = {cost:g}。</translation></message>
<message><source>A support vector machine. Cross-validation chose a radial kernel, γ = {gamma:.3g}, C = {cost:g}.</source>
  <translation>支持向量机。交叉验证选定径向基核，γ = {gamma:.3g}，C = {cost:g}。</translation></message>
<message><source>A table or layer with one row per unit and its class.</source>
  <translation>每个单元一行并含其类别的表格或图层。</translation></message>
<message><source>A table with a hole, a depth, an azimuth and a dip in each row.</source>
  <translation>每行含钻孔、深度、方位角和倾角的表。</translation></message>
<message><source>A table with a hole, a from and a to depth in each row.</source>
  <translation>每行含钻孔、起始深度和终止深度的表。</translation></message>
<message><source>A table with the same predictor fields. By default, the rows of the first table that have no class.</source>
  <translation>具有相同预测字段的表格。默认为第一个表中没有类别的行。</translation></message>
<message><source>A table's easting or longitude, if its name is unusual.</source>
  <translation>表格中的东坐标或经度列，列名不常见时使用。</translation></message>
<message><source>A table's northing or latitude, if its name is unusual.</source>
  <translation>表格中的北坐标或纬度列，列名不常见时使用。</translation></message>
<message><source>A target is connected ground from percentile {percentile:g}, at least {distance:,.0f} m from a known occurrence. The drivers are the inputs that raise the score of its highest cell most, each with its share. Correlated predictors divide their share.</source>
  <translation>靶区是百分位不低于 {percentile:g} 且距已知矿点至少 {distance:,.0f} m 的连通区域。主控因素是对其最高像元得分提升最大的输入，并列出各自的占比。相关的预测变量会分摊占比。</translation></message>
<message><source>AND</source>
  <translation>且</translation></message>
<message><source>Above {cutoff}: {expected} expected, P10 to P90 {p10} to {p90}.</source>
  <translation>高于 {cutoff}：期望 {expected}，P10 至 P90 为 {p10} 至 {p90}。</translation></message>
<message><source>Above {threshold:.9g}: {target}. Otherwise: {rest}.</source>
  <translation>高于 {threshold:.9g}：{target}。否则：{rest}。</translation></message>
<message><source>Accept</source>
  <translation>接受</translation></message>
<message><source>Accessible ground</source>
  <translation>可进入区域</translation></message>
<message><source>Accuracy</source>
  <translation>准确率</translation></message>
<message><source>Accuracy was estimated on distance-matched folds, after Linnenbrink and others (2024).</source>
  <translation>准确率用距离匹配的分折估计，据 Linnenbrink 等（2024）。</translation></message>
<message><source>Add rasters to the project and tick the predictors, or load the example.</source>
  <translation>请向工程添加栅格并勾选预测变量，或加载示例。</translation></message>
<message><source>Advanced</source>
  <translation>高级</translation></message>
<message><source>After</source>
  <translation>之后</translation></message>
<message><source>Age</source>
  <translation>时代</translation></message>
<message><source>Aim at a contact</source>
  <translation>针对某一界线</translation></message>
<message><source>Aim at a unit</source>
  <translation>针对某一单元</translation></message>
<message><source>Aim at a unit or at a contact, not at both.</source>
  <translation>请针对单元或界线之一，不能同时针对两者。</translation></message>
<message><source>Aim at an area</source>
  <translation>针对某一区域</translation></message>
<message><source>All</source>
  <translation>全部</translation></message>
<message><source>All figures are for the natural logarithm of the value.</source>
  <translation>所有数字均针对数值的自然对数。</translation></message>
<message><source>All predictors have tiny importance, so the map rests on position: {names}.</source>
  <translation>所有预测变量的重要性都极小，因此该图依赖于位置：{names}。</translation></message>
<message><source>All samples lie in one group or block, so none can be held out. Use smaller ones.</source>
  <translation>所有样本都在同一组或同一区块内，无法留出。请改用更小的组或区块。</translation></message>
<message><source>All samples lie on one side of the cut-off {cutoff}, so its exceedance probabilities are extrapolated. Check that it is in the units of “{field}”.</source>
  <translation>所有样本都在边界值 {cutoff} 的同一侧，因此其概率是外推的。请检查它是否采用“{field}”的单位。</translation></message>
<message><source>All samples of {layer} lie outside the predictors. {cause}</source>
  <translation>{layer} 的全部样本都位于预测变量范围之外。{cause}</translation></message>
<message><source>All usable samples have the class “{name}”, and a map needs two. Check “{field}”, or add samples.</source>
  <translation>可用样本的类别都是“{name}”，而成图至少需要两类。请检查“{field}”或补充样本。</translation></message>
<message><source>All {count} usable occurrences of {layer} lie in one cell. Check their coordinates, add occurrences elsewhere, or choose a smaller “Cell size”.</source>
  <translation>{layer} 的 {count} 个可用矿点全部位于同一像元内。请检查坐标、增加其他位置的矿点，或选择更小的“像元大小”。</translation></message>
<message><source>Along a road</source>
  <translation>沿道路</translation></message>
<message><source>An azimuth, or a quadrant such as SE beside a strike.</source>
  <translation>方位角，或与走向配合的象限，如 SE。</translation></message>
<message><source>An edit cannot be of the kind “{kind}”. Choose from: {kinds}.</source>
  <translation>编辑不能是“{kind}”类型。请从以下选择：{kinds}。</translation></message>
<message><source>An edit is kept, but not applied. {problem}</source>
  <translation>有一项编辑已保留但未应用。{problem}</translation></message>
<message><source>An estimate is a mean true thickness. It is rough unless bedding or drill holes fix the dips.</source>
  <translation>估计值为平均真厚度。若无层理或钻孔约束倾角，则仅为粗略值。</translation></message>
<message><source>An unpruned decision tree (CART). Rules: {rules}.</source>
  <translation>未剪枝的决策树（CART）。规则：{rules} 条。</translation></message>
<message><source>Angles</source>
  <translation>角度</translation></message>
<message><source>Another job is writing {path}. Wait for it to finish, or choose another place.</source>
  <translation>另一个任务正在写入 {path}。请等待其完成，或选择其他位置。</translation></message>
<message><source>Answer from what is logged, although unlogged ground could change it.</source>
  <translation>仅依据已编录部分作答，即使未编录段可能改变结果。</translation></message>
<message><source>Apparent dip</source>
  <translation>视倾角</translation></message>
<message><source>Applies an earlier run's model to the predictors of a new area, and honours any samples there.</source>
  <translation>将先前运行的模型应用于新区域的预测变量，并与当地样本吻合。</translation></message>
<message><source>Area</source>
  <translation>面</translation></message>
<message><source>Area above each cut-off</source>
  <translation>高于各边界值的面积</translation></message>
<message><source>Area above {cutoff}</source>
  <translation>高于 {cutoff} 的面积</translation></message>
<message><source>Area of applicability</source>
  <translation>适用范围</translation></message>
<message><source>Area of each class</source>
  <translation>各类别面积</translation></message>
<message><source>Area under the curve</source>
  <translation>曲线下面积</translation></message>
<message><source>Areas of “{layer}” that are now edits of the map: {count}.</source>
  <translation>“{layer}”中已成为地图编辑的区域：{count} 个。</translation></message>
<message><source>Areas, volumes and connections need the run's realisations.</source>
  <translation>面积、体积和连通关系需要该次运行的各次实现。</translation></message>
<message><source>At {scale} the map is {width:,.0f} × {height:,.0f} mm, which does not suit {paper}. Try {fitting}.</source>
  <translation>比例尺为 {scale} 时图面为 {width:,.0f} × {height:,.0f} mm，不适合 {paper}。请试用 {fitting}。</translation></message>
<message><source>Author</source>
  <translation>作者</translation></message>
<message><source>Automatic</source>
  <translation>自动</translation></message>
<message><source>Averaged with others in its cell</source>
  <translation>与同像元的其他样本取平均</translation></message>
<message><source>Azimuth column</source>
  <translation>方位角列</translation></message>
<message><source>Band</source>
  <translation>波段</translation></message>
<message><source>Bands to use</source>
  <translation>使用的波段</translation></message>
<message><source>Bands: {names}.</source>
  <translation>波段：{names}。</translation></message>
<message><source>Barren sites</source>
  <translation>无矿点</translation></message>
<message><source>Barren sites overruled by an occurrence in their cell: {count}.</source>
  <translation>因同一像元内有矿点而被否决的无矿点：{count} 个。</translation></message>
<message><source>Baseline</source>
  <translation>基准</translation></message>
<message><source>Bedding</source>
  <translation>层理</translation></message>
<message><source>Bedding needs a dip from 0 to 90 and a dip direction from 0 to 360 degrees.</source>
  <translation>层理需要 0 到 90 度的倾角和 0 到 360 度的倾向。</translation></message>
<message><source>Bedding type field</source>
  <translation>层理类型字段</translation></message>
<message><source>Bedding types</source>
  <translation>层理类型</translation></message>
<message><source>Bedding, horizontal</source>
  <translation>水平岩层产状</translation></message>
<message><source>Bedding, overturned</source>
  <translation>倒转岩层产状</translation></message>
<message><source>Bedding, vertical</source>
  <translation>直立岩层产状</translation></message>
<message><source>Bedding, with its dip</source>
  <translation>岩层产状及倾角</translation></message>
<message><source>Bedrock</source>
  <translation>基岩</translation></message>
<message><source>Bedrock, tested only where it was sampled: {bedrock} Surface: {surface}</source>
  <translation>基岩（仅在采样处检验）：{bedrock} 地表：{surface}</translation></message>
<message><source>Before</source>
  <translation>之前</translation></message>
<message><source>Bend</source>
  <translation>转折点</translation></message>
<message><source>Beneath the cover: {message}</source>
  <translation>覆盖层之下：{message}</translation></message>
<message><source>Beside the project</source>
  <translation>工程文件旁</translation></message>
<message><source>Best method</source>
  <translation>最佳方法</translation></message>
<message><source>Bias</source>
  <translation>偏差</translation></message>
<message><source>Binning</source>
  <translation>分箱</translation></message>
<message><source>Bins</source>
  <translation>箱数</translation></message>
<message><source>Blind test: the earlier map was right at {right} of {count} new samples ({share:.0%}; probably {low:.0%} to {high:.0%} at places like these).</source>
  <translation>盲测：先前的图在 {count} 个新样本中预测正确 {right} 个（{share:.0%}；在类似地点大约为 {low:.0%} 至 {high:.0%}）。</translation></message>
<message><source>Block size</source>
  <translation>区块大小</translation></message>
<message><source>Bottom depth</source>
  <translation>底部深度</translation></message>
<message><source>Boundary between classes</source>
  <translation>类别界线</translation></message>
<message><source>Bounds</source>
  <translation>取值范围</translation></message>
<message><source>Brier score</source>
  <translation>Brier 评分</translation></message>
<message><source>By default it is a new file in the run folder.</source>
  <translation>默认为运行文件夹中的新文件。</translation></message>
<message><source>By default named like the class field, or class.</source>
  <translation>默认与类别字段同名，或为 class。</translation></message>
<message><source>By default the field “name”, or else a text field that differs for each feature.</source>
  <translation>默认为字段“name”，否则为各要素取值互不相同的文本字段。</translation></message>
<message><source>By default, named as in the earlier run.</source>
  <translation>默认与先前运行中的名称相同。</translation></message>
<message><source>By inverse squared distance (for values, Shepard's method), or equal, as in a vote.</source>
  <translation>按距离平方的倒数（对数值即 Shepard 法），或如投票般等权。</translation></message>
<message><source>CRS of the samples</source>
  <translation>样本的坐标参照系</translation></message>
<message><source>Calibration error</source>
  <translation>校准误差</translation></message>
<message><source>Cancel</source>
  <translation>取消</translation></message>
<message><source>Cancelled.</source>
  <translation>已取消。</translation></message>
<message><source>Cancelling…</source>
  <translation>正在取消…</translation></message>
<message><source>Cannot read {name}: {reason}. Check that the file is there and complete.</source>
  <translation>无法读取 {name}：{reason}。请确认文件存在且完整。</translation></message>
<message><source>Cannot use a file: {reason}. Check its path, and your rights to it.</source>
  <translation>无法使用某个文件：{reason}。请检查其路径和您的访问权限。</translation></message>
<message><source>Cannot use the CRS of {name}: {reason}. Give the layer its correct CRS.</source>
  <translation>无法使用 {name} 的坐标参照系：{reason}。请为图层指定正确的坐标参照系。</translation></message>
<message><source>Cannot write the results: {reason}. Check the free space, and close programs that use the files.</source>
  <translation>无法写入结果：{reason}。请检查剩余空间，并关闭正在使用这些文件的程序。</translation></message>
<message><source>Cannot write {name} in that format. Give it a name that ends in {endings}.</source>
  <translation>无法以该格式写入 {name}。请使用以 {endings} 结尾的名称。</translation></message>
<message><source>Cannot write {name}: {reason}. Check the free space and your right to write there.</source>
  <translation>无法写入 {name}：{reason}。请检查剩余空间和写入权限。</translation></message>
<message><source>Categorical</source>
  <translation>分类型</translation></message>
<message><source>Categorical fields</source>
  <translation>分类型字段</translation></message>
<message><source>Categorical predictors</source>
  <translation>分类型预测变量</translation></message>
<message><source>Categorical, as their files say: {names}. List any measurements under “Continuous predictors”.</source>
  <translation>按文件声明作为分类型处理：{names}。若为实测值，请列入“连续型预测变量”。</translation></message>
<message><source>Cell size</source>
  <translation>像元大小</translation></message>
<message><source>Cells of the map</source>
  <translation>图中像元</translation></message>
<message><source>Cells of {size:g} leave a single cell. Use the units of the CRS, in which {name} has {layer_size:.3g}.</source>
  <translation>像元大小为 {size:g} 时只剩一个像元。请使用坐标参照系的单位，{name} 的像元大小为 {layer_size:.3g}。</translation></message>
<message><source>Cells of {size:g} make a map of {cells:,.0f} cells; the limit for these predictors is {limit:,}. Set a larger cell size, in the units of the CRS, or a smaller extent.</source>
  <translation>像元大小为 {size:g} 时成图有 {cells:,.0f} 个像元，而这些预测变量的上限为 {limit:,}。请增大像元（用坐标参照系的单位）或缩小范围。</translation></message>
<message><source>Cells where a sample or locked ground overrules an edit: {count}.</source>
  <translation>样本或锁定区域优先于编辑的像元：{count} 个。</translation></message>
<message><source>Cells where evidence was overruled: {count:,}. The results' layer “conflicts” shows them.</source>
  <translation>证据被否决的像元：{count:,} 个。见结果中的“conflicts”图层。</translation></message>
<message><source>Censored value</source>
  <translation>删失值</translation></message>
<message><source>Censored values in “{field}”: {count:,}. “&lt;x” is taken as half of x, and “&gt;x” as x.</source>
  <translation>“{field}”中的删失值：{count:,} 个。“&lt;x”按 x 的一半计，“&gt;x”按 x 计。</translation></message>
<message><source>Censored: a lower limit</source>
  <translation>删失：下限</translation></message>
<message><source>Change</source>
  <translation>变化</translation></message>
<message><source>Change the colour…</source>
  <translation>更改颜色…</translation></message>
<message><source>Changes to the old map</source>
  <translation>对旧图的改动</translation></message>
<message><source>Check it for what was seen in the field. The rest is interpretation.</source>
  <translation>野外实际观察到的内容请勾选，其余视为解释。</translation></message>
<message><source>Check the inputs</source>
  <translation>检查输入</translation></message>
<message><source>Choose a layer of {file}, as in “{file}|layername=NAME”. It has: {layers}.</source>
  <translation>请指定 {file} 中的图层，如“{file}|layername=名称”。其中有：{layers}。</translation></message>
<message><source>Choose a unit, or type a new name:</source>
  <translation>选择一个单元，或输入新名称：</translation></message>
<message><source>Choose at least one method.</source>
  <translation>请至少选择一种方法。</translation></message>
<message><source>Choose at least one predictor field, and leave the class field out of them.</source>
  <translation>请至少选择一个预测字段，且不要包含类别字段。</translation></message>
<message><source>Choose at least one predictor.</source>
  <translation>请至少选择一个预测变量。</translation></message>
<message><source>Choose the sample layer and its class field.</source>
  <translation>请选择样本图层及其类别字段。</translation></message>
<message><source>Choosing stops</source>
  <translation>正在选择观测点</translation></message>
<message><source>Class</source>
  <translation>类别</translation></message>
<message><source>Class field</source>
  <translation>类别字段</translation></message>
<message><source>Class field of the old map</source>
  <translation>旧图的类别字段</translation></message>
<message><source>Class or value field</source>
  <translation>类别或数值字段</translation></message>
<message><source>Class proportions</source>
  <translation>类别比例</translation></message>
<message><source>Class table</source>
  <translation>类别表</translation></message>
<message><source>Classed units</source>
  <translation>判别后的单元</translation></message>
<message><source>Classed units as CSV</source>
  <translation>判别后的单元（CSV）</translation></message>
<message><source>Classes</source>
  <translation>类别</translation></message>
<message><source>Classes of soft data</source>
  <translation>作为软数据的类别</translation></message>
<message><source>Classes with under three samples: {names}.</source>
  <translation>样本少于三个的类别：{names}。</translation></message>
<message><source>Classify a table</source>
  <translation>对表格分类</translation></message>
<message><source>Clearly worse</source>
  <translation>明显较差</translation></message>
<message><source>Click</source>
  <translation>单击</translation></message>
<message><source>Click each vertex, and right-click to finish.</source>
  <translation>逐个单击顶点，右击结束。</translation></message>
<message><source>Click the map to see how probable each class is there.</source>
  <translation>单击地图，查看该处各类别的概率。</translation></message>
<message><source>Click the map.</source>
  <translation>请单击地图。</translation></message>
<message><source>Click two points for their probability of lying in one body.</source>
  <translation>单击两个点，得到其位于同一连通体的概率。</translation></message>
<message><source>Click two points on the map.</source>
  <translation>在图上单击两个点。</translation></message>
<message><source>Coefficient</source>
  <translation>系数</translation></message>
<message><source>Collars</source>
  <translation>孔口</translation></message>
<message><source>Columns used in {layer}. {names}.</source>
  <translation>{layer} 中使用的列。{names}。</translation></message>
<message><source>Commonest confusions</source>
  <translation>最常见的混淆</translation></message>
<message><source>Compare methods</source>
  <translation>比较方法</translation></message>
<message><source>Compare methods for values</source>
  <translation>比较数值预测方法</translation></message>
<message><source>Compare with the old map</source>
  <translation>与旧图对比</translation></message>
<message><source>Comparing the maps</source>
  <translation>正在对比图件</translation></message>
<message><source>Computing</source>
  <translation>计算</translation></message>
<message><source>Condition a forest's trees, or boosted trees with one member per bootstrap sample.</source>
  <translation>对森林中的树进行条件化，或对提升树（每个自助样本一个成员）进行条件化。</translation></message>
<message><source>Condition each draw by a quadratic program, or by the slower Gibbs sampling.</source>
  <translation>用二次规划或较慢的 Gibbs 抽样对每次抽样进行条件化。</translation></message>
<message><source>Conditioning range</source>
  <translation>条件化变程</translation></message>
<message><source>Conditioning the earlier model on all samples, without retuning.</source>
  <translation>正在以全部样本对先前的模型进行条件化，不重新调参。</translation></message>
<message><source>Confidence</source>
  <translation>可信度</translation></message>
<message><source>Conflicts in the evidence</source>
  <translation>证据中的冲突</translation></message>
<message><source>Confusion matrix</source>
  <translation>混淆矩阵</translation></message>
<message><source>Connect</source>
  <translation>连通</translation></message>
<message><source>Connecting the points</source>
  <translation>正在判断点的连通性</translation></message>
<message><source>Connections</source>
  <translation>连通关系</translation></message>
<message><source>Contact</source>
  <translation>界线</translation></message>
<message><source>Contact surfaces</source>
  <translation>界面高程</translation></message>
<message><source>Contact tolerance (m)</source>
  <translation>界线容差（米）</translation></message>
<message><source>Contact, approximate</source>
  <translation>大致界线</translation></message>
<message><source>Contact, defined</source>
  <translation>确定界线</translation></message>
<message><source>Contact, inferred</source>
  <translation>推测界线</translation></message>
<message><source>Contacts</source>
  <translation>界线</translation></message>
<message><source>Contacts and painted units cover more than the limit of {limit:,} cells. Give large polygons as an old map, or choose a larger cell size.</source>
  <translation>界线和涂绘单元超过了 {limit:,} 个像元的上限。请将大的多边形作为旧图提供，或增大像元。</translation></message>
<message><source>Contacts mapped to a depth of {depth:,g} m: {count}.</source>
  <translation>已计算至 {depth:,g} m 深度的界面：{count} 个。</translation></message>
<message><source>Contacts that skip a unit of the column: {count} of {total}. See their field skipped_units.</source>
  <translation>缺失地层柱中某单元的界线：{count} 条，共 {total} 条。见其字段 skipped_units。</translation></message>
<message><source>Contacts to map</source>
  <translation>要成图的界面</translation></message>
<message><source>Contacts ± {std:g} m</source>
  <translation>界线 ± {std:g} m</translation></message>
<message><source>Contacts, to within {tolerance:,.0f} m: {defined:.0%} defined, {approximate:.0%} approximate, {inferred:.0%} inferred.</source>
  <translation>界线（容差 {tolerance:,.0f} 米）：确定 {defined:.0%}，大致 {approximate:.0%}，推测 {inferred:.0%}。</translation></message>
<message><source>Continuous predictors</source>
  <translation>连续型预测变量</translation></message>
<message><source>Contour, every {interval}</source>
  <translation>等高线，间距 {interval}</translation></message>
<message><source>Contradicts itself</source>
  <translation>自相矛盾</translation></message>
<message><source>Contradicts locked ground</source>
  <translation>与锁定区域矛盾</translation></message>
<message><source>Contribution (%)</source>
  <translation>贡献（%）</translation></message>
<message><source>Contribution of the evidence</source>
  <translation>各类证据的贡献</translation></message>
<message><source>Coordinates are in {crs}. Grid north is up.</source>
  <translation>坐标系为 {crs}。上方为坐标北。</translation></message>
<message><source>Copying the nearest sample</source>
  <translation>照搬最近样本</translation></message>
<message><source>Could not run. {reason}</source>
  <translation>无法运行。{reason}</translation></message>
<message><source>Count</source>
  <translation>数量</translation></message>
<message><source>Cover</source>
  <translation>覆盖层</translation></message>
<message><source>Cover below the first rock</source>
  <translation>首层岩石之下仍有覆盖层</translation></message>
<message><source>Cover units</source>
  <translation>覆盖层单元</translation></message>
<message><source>Credits</source>
  <translation>致谢</translation></message>
<message><source>Cross-sections</source>
  <translation>剖面</translation></message>
<message><source>Cross-validation pruned every rule, so the tree's prediction is constant. Try another method.</source>
  <translation>交叉验证剪除了所有规则，因此决策树的预测为常数。请尝试其他方法。</translation></message>
<message><source>Custom CRS</source>
  <translation>自定义坐标系</translation></message>
<message><source>Cut a numeric field into classes at these values. A value on a break goes to the class below.</source>
  <translation>在这些值处将数值字段分级。恰在断点上的值归入较低一级。</translation></message>
<message><source>Cut a numeric field into this many classes with equal numbers of samples.</source>
  <translation>将数值字段分为这么多个样本数相等的类别。</translation></message>
<message><source>Cut at breaks</source>
  <translation>按断点分级</translation></message>
<message><source>Cut by quantiles</source>
  <translation>按分位数分级</translation></message>
<message><source>Cut-off</source>
  <translation>边界值</translation></message>
<message><source>Cut-offs</source>
  <translation>边界值</translation></message>
<message><source>Cut-offs, if not the run's</source>
  <translation>边界值（默认为该次运行的）</translation></message>
<message><source>Cuts a section along a line through a map that has a stratigraphic column and heights, with its faults, dips and holes. It also maps the elevation of contacts, with their standard deviation.</source>
  <translation>沿一条线切出具有地层柱和高程的地图的剖面，含断层、产状和钻孔。也可计算界面的高程及其标准差。</translation></message>
<message><source>Cutting the section</source>
  <translation>正在切剖面</translation></message>
<message><source>Dask scheduler</source>
  <translation>Dask 调度器</translation></message>
<message><source>Decimal mark</source>
  <translation>小数点符号</translation></message>
<message><source>Decision tree</source>
  <translation>决策树</translation></message>
<message><source>Delete this run…</source>
  <translation>删除此次运行…</translation></message>
<message><source>Depth (m)</source>
  <translation>深度（m）</translation></message>
<message><source>Depth or elevation</source>
  <translation>深度或高程</translation></message>
<message><source>Derive</source>
  <translation>派生</translation></message>
<message><source>Derive predictors</source>
  <translation>生成派生预测变量</translation></message>
<message><source>Derived predictors</source>
  <translation>派生预测变量</translation></message>
<message><source>Deriving predictors</source>
  <translation>正在派生预测变量</translation></message>
<message><source>Description</source>
  <translation>描述</translation></message>
<message><source>Dextral fault</source>
  <translation>右行断层</translation></message>
<message><source>Difference from {method}, which has the best Brier score</source>
  <translation>与 Brier 评分最优的 {method} 之差</translation></message>
<message><source>Differs from the old map</source>
  <translation>与旧图不同</translation></message>
<message><source>Dip</source>
  <translation>倾角</translation></message>
<message><source>Dip column</source>
  <translation>倾角列</translation></message>
<message><source>Dip direction</source>
  <translation>倾向</translation></message>
<message><source>Dip direction field</source>
  <translation>倾向字段</translation></message>
<message><source>Dip field</source>
  <translation>倾角字段</translation></message>
<message><source>Dip quadrant</source>
  <translation>倾向象限</translation></message>
<message><source>Dips</source>
  <translation>倾角</translation></message>
<message><source>Dips of 0</source>
  <translation>倾角为 0</translation></message>
<message><source>Disagreement</source>
  <translation>不一致区域</translation></message>
<message><source>Discriminant score</source>
  <translation>判别得分</translation></message>
<message><source>Discriminant threshold</source>
  <translation>判别临界值</translation></message>
<message><source>Distance</source>
  <translation>距离</translation></message>
<message><source>Distance (m)</source>
  <translation>距离（米）</translation></message>
<message><source>Distance ({unit})</source>
  <translation>距离（{unit}）</translation></message>
<message><source>Distance from roads (m)</source>
  <translation>距道路的距离（米）</translation></message>
<message><source>Distance to</source>
  <translation>到要素的距离</translation></message>
<message><source>Distance to known occurrences</source>
  <translation>距已知矿点的距离</translation></message>
<message><source>Distance to the nearest training sample</source>
  <translation>到最近训练样本的距离</translation></message>
<message><source>District distance (m)</source>
  <translation>矿集区距离（米）</translation></message>
<message><source>Do not prune</source>
  <translation>不剪枝</translation></message>
<message><source>Does not reach that level</source>
  <translation>未达到该位置</translation></message>
<message><source>Double-click to group names into a unit.</source>
  <translation>双击可将名称归并为单元。</translation></message>
<message><source>Double-click to open the picture.</source>
  <translation>双击打开图片。</translation></message>
<message><source>Draw</source>
  <translation>绘制</translation></message>
<message><source>Draw a cross-section</source>
  <translation>绘制剖面</translation></message>
<message><source>Draw a line</source>
  <translation>画线</translation></message>
<message><source>Draw polygons and contacts</source>
  <translation>绘制多边形和界线</translation></message>
<message><source>Drawing the section</source>
  <translation>正在绘制剖面</translation></message>
<message><source>Drawing the sheet</source>
  <translation>正在绘制图幅</translation></message>
<message><source>Drawn on {date}.</source>
  <translation>绘制于 {date}。</translation></message>
<message><source>Drawn polygon</source>
  <translation>所绘多边形</translation></message>
<message><source>Draws a class map as a PDF, with its legend, scale, reliability and sources. In a project it also leaves a print layout that you can edit.</source>
  <translation>将类别图绘制为 PDF，附图例、比例尺、可靠性和资料来源。在工程中还会留下可编辑的打印布局。</translation></message>
<message><source>Drill intervals</source>
  <translation>钻孔分层</translation></message>
<message><source>Drop</source>
  <translation>不继承</translation></message>
<message><source>Drop the rows that lack a value, or impute the known units' median or commonest code.</source>
  <translation>舍弃缺值的行，或用已知单元的中位数或最常见代码插补。</translation></message>
<message><source>Each bar shows how much worse held-out samples are predicted when one predictor is randomised. Correlated predictors substitute for each other, so each of them can look unimportant.</source>
  <translation>每个条形表示打乱某个预测变量后，留出样本的预测变差多少。相关的预测变量可相互替代，因此各自可能显得不重要。</translation></message>
<message><source>Each method is fitted once per fold.</source>
  <translation>每种方法每折拟合一次。</translation></message>
<message><source>Each method was fitted to all the samples and scored on a separate test layer.</source>
  <translation>各方法均用全部样本拟合，并在独立的检验图层上评分。</translation></message>
<message><source>Each pair gets its probability of lying in one connected body of a unit, or of ground above a cut-off.</source>
  <translation>给出每对点位于同一连通体（某一单元，或高于边界值的区域）内的概率。</translation></message>
<message><source>Each polygon gets its own statistics. Without polygons or points, the whole map does.</source>
  <translation>每个多边形单独统计。未给出多边形和点时，统计整幅图。</translation></message>
<message><source>Each row of “Bands to use” needs a predictor number from 1 to {count} and a band number, but one row is “{row}”.</source>
  <translation>“使用的波段”每行需要一个 1 至 {count} 的预测变量序号和一个波段号，但有一行为“{row}”。</translation></message>
<message><source>Earlier samples since removed or corrected, without which the forest is refitted: {count}.</source>
  <translation>已删除或更正、重新拟合森林时不再使用的先前样本：{count}。</translation></message>
<message><source>Edits</source>
  <translation>编辑</translation></message>
<message><source>Edits applied to the map: {count:,}.</source>
  <translation>已应用于地图的编辑数：{count:,}。</translation></message>
<message><source>Edits that this run was made with have changed. Update the map to remove their effect.</source>
  <translation>本次运行所用的编辑已改变。请更新地图以消除其影响。</translation></message>
<message><source>Elevation</source>
  <translation>高程</translation></message>
<message><source>Elevation (m)</source>
  <translation>高程（m）</translation></message>
<message><source>Elevation column</source>
  <translation>高程列</translation></message>
<message><source>Elevation model</source>
  <translation>高程模型</translation></message>
<message><source>Ensemble</source>
  <translation>集成方式</translation></message>
<message><source>Entropy</source>
  <translation>熵</translation></message>
<message><source>Entropy, from 0 (certain) to 1</source>
  <translation>熵，从 0（确定）到 1</translation></message>
<message><source>Estimated</source>
  <translation>估计值</translation></message>
<message><source>Estimated accuracy</source>
  <translation>估计准确率</translation></message>
<message><source>Estimated accuracy on {share:.0%} of the map</source>
  <translation>图上 {share:.0%} 区域的估计准确率</translation></message>
<message><source>Estimated accuracy {accuracy:.0%} ± {error:.0%}, on the {share:.0%} of the map that lies within {distance:,.0f} m of a sample. The rest is marked as the extrapolation zone.</source>
  <translation>估计准确率为 {accuracy:.0%} ± {error:.0%}，适用于图上距样本 {distance:,.0f} m 以内的 {share:.0%} 区域。其余区域已标为外推区。</translation></message>
<message><source>Estimated accuracy {accuracy:.0%} ± {error:.0%}.</source>
  <translation>估计准确率为 {accuracy:.0%} ± {error:.0%}。</translation></message>
<message><source>Estimated from samples that were held out. The report says how.</source>
  <translation>根据留出的样本估计，详见报告。</translation></message>
<message><source>Estimating the accuracy</source>
  <translation>正在估计准确率</translation></message>
<message><source>Every known unit of these classes lacks a value, so none is predicted: {names}.</source>
  <translation>以下类别的已知单元均有缺失值，因此不会预测出这些类别：{names}。</translation></message>
<message><source>Every test sample shares its cell with a training sample. Choose a separate test layer.</source>
  <translation>每个检验样本都与训练样本位于同一像元。请选择独立的检验图层。</translation></message>
<message><source>Evidence</source>
  <translation>证据</translation></message>
<message><source>Exact Forest needs these Python packages, or newer versions of them: {names}. Install downloads them into your QGIS profile and changes no file of QGIS itself.</source>
  <translation>Exact Forest 需要以下 Python 包或其较新版本：{names}。“安装”会将其下载到您的 QGIS 用户配置中，不改动 QGIS 本身的任何文件。</translation></message>
<message><source>Exact Forest needs {name} {oldest} or newer, and found {version}: install that, or a newer QGIS.</source>
  <translation>Exact Forest 需要 {name} {oldest} 或更高版本，但找到的是 {version}：请安装所需版本或更新的 QGIS。</translation></message>
<message><source>Example</source>
  <translation>示例</translation></message>
<message><source>Exceedance probability</source>
  <translation>超越概率</translation></message>
<message><source>Exclude</source>
  <translation>排除</translation></message>
<message><source>Excluded areas</source>
  <translation>排除的面</translation></message>
<message><source>Excluded lines</source>
  <translation>排除的线</translation></message>
<message><source>Excluded points</source>
  <translation>排除的点</translation></message>
<message><source>Exclusions</source>
  <translation>排除</translation></message>
<message><source>Expected</source>
  <translation>预期</translation></message>
<message><source>Extent</source>
  <translation>范围</translation></message>
<message><source>Extrapolated</source>
  <translation>外推</translation></message>
<message><source>Extrapolation zone</source>
  <translation>外推区</translation></message>
<message><source>Extrapolation: not validated</source>
  <translation>外推：未经验证</translation></message>
<message><source>Fault</source>
  <translation>断层</translation></message>
<message><source>Fault confidence field</source>
  <translation>断层可信度字段</translation></message>
<message><source>Fault dip direction field</source>
  <translation>断层倾向字段</translation></message>
<message><source>Fault dip field</source>
  <translation>断层倾角字段</translation></message>
<message><source>Fault name field</source>
  <translation>断层名称字段</translation></message>
<message><source>Fault type field</source>
  <translation>断层类型字段</translation></message>
<message><source>Fault types</source>
  <translation>断层类型</translation></message>
<message><source>Fault, dip unknown</source>
  <translation>断层（倾角未知）</translation></message>
<message><source>Faults</source>
  <translation>断层</translation></message>
<message><source>Faults are drawn solid where their confidence is not understood: {values}. Use {terms}.</source>
  <translation>无法识别可信度的断层以实线绘制：{values}。请使用 {terms}。</translation></message>
<message><source>Faults in {layer} with a dip of 0, which is taken as not measured: {count}.</source>
  <translation>{layer} 中倾角为 0（视为未测量）的断层：{count}。</translation></message>
<message><source>Features</source>
  <translation>要素</translation></message>
<message><source>Features of {layer} that are no polygon or have no “{field}”, and are left out: {count:,}.</source>
  <translation>{layer} 中不是多边形或没有“{field}”而被略去的要素：{count:,}。</translation></message>
<message><source>Features of {layer} that are not a point on a mapped cell: {count} ({names}).</source>
  <translation>{layer} 中不是已成图像元上的点的要素：{count} 个（{names}）。</translation></message>
<message><source>Features of {layer} that cover no mapped cell, and have no statistics: {count} ({names}).</source>
  <translation>{layer} 中未覆盖已成图像元、因而没有统计值的要素：{count} 个（{names}）。</translation></message>
<message><source>Features of {layer} that have no position, and are left out: {count:,}.</source>
  <translation>{layer} 中没有位置而被略去的要素：{count:,}。</translation></message>
<message><source>Field</source>
  <translation>字段</translation></message>
<message><source>Field observations: points, lines, polygons, or a table with x and y columns.</source>
  <translation>野外观测：点、线、多边形，或含 x 和 y 列的表格。</translation></message>
<message><source>Field of the excluded class</source>
  <translation>被排除类别的字段</translation></message>
<message><source>Field of the left class</source>
  <translation>左侧类别字段</translation></message>
<message><source>Field of the right class</source>
  <translation>右侧类别字段</translation></message>
<message><source>Fields of the further layers</source>
  <translation>其他图层的字段</translation></message>
<message><source>Fields of the polygon predictors</source>
  <translation>多边形预测变量的字段</translation></message>
<message><source>Fields that are named after classes and hold their shares. Where they are blank, the class field applies.</source>
  <translation>以类别命名并存放其比例的字段。为空时使用类别字段。</translation></message>
<message><source>Fields used in {layer}: {fields}.</source>
  <translation>{layer} 中使用的字段：{fields}。</translation></message>
<message><source>Fill from the old map…</source>
  <translation>从旧图填入…</translation></message>
<message><source>Fill gaps</source>
  <translation>填补空缺</translation></message>
<message><source>Fisher's discriminant cannot use {names}: within the classes they are constant or collinear (one follows from the others). Leave out a constant predictor, and one of each collinear set.</source>
  <translation>费歇尔判别无法使用 {names}：它们在类内为常数或共线（其一可由其他推出）。请去掉常数变量，并在每组共线变量中去掉一个。</translation></message>
<message><source>Fisher's discriminant had training samples of one side only, and gives that class everywhere.</source>
  <translation>费歇尔判别只有一方的训练样本，因此处处给出该类别。</translation></message>
<message><source>Fisher's discriminant needs two more samples ({count}) than varying predictors ({columns}).</source>
  <translation>费歇尔判别要求样本数（{count}）比有变化的预测变量数（{columns}）至少多两个。</translation></message>
<message><source>Fisher's discriminant tells one class from the rest. Set “Target class” to one of: {classes}.</source>
  <translation>费歇尔判别区分一个类别与其余各类。请将“目标类别”设为以下之一：{classes}。</translation></message>
<message><source>Fisher's discriminant: a score above {threshold:.4g} means “{target_class}”. It puts {accuracy:.0%} of its own training samples on the right side, which is no measure of accuracy. F = {f:.5g} on {numerator_df} and {denominator_df} degrees of freedom, p = {p_value:.2g}.</source>
  <translation>费歇尔判别：得分高于 {threshold:.4g} 判为“{target_class}”。训练样本的回判正确率为 {accuracy:.0%}，这不代表预测准确率。F = {f:.5g}，自由度为 {numerator_df} 和 {denominator_df}，p = {p_value:.2g}。</translation></message>
<message><source>Fitting the model</source>
  <translation>正在拟合模型</translation></message>
<message><source>Fold {number}</source>
  <translation>第 {number} 折</translation></message>
<message><source>Folder for the runs</source>
  <translation>存放运行结果的文件夹</translation></message>
<message><source>Folds</source>
  <translation>分折方式</translation></message>
<message><source>Following contacts and faults</source>
  <translation>正在沿界线和断层描绘</translation></message>
<message><source>For a map of values: any values, in the field's units; by default the run's cut-offs.</source>
  <translation>用于数值图：任意数值，单位与字段相同；默认为该次运行的边界值。</translation></message>
<message><source>For a map of values: one of its cut-offs; by default all of them.</source>
  <translation>用于数值图：其边界值之一；默认为全部。</translation></message>
<message><source>For a map of values: the probability of exceeding the cut-off that makes ground a target; by default 0.5.</source>
  <translation>用于数值图：划为靶区所需的超过边界值的概率；默认为 0.5。</translation></message>
<message><source>For a prospectivity map: the percentile that makes ground a target; by default 95.</source>
  <translation>用于成矿远景图：划为靶区所需的百分位；默认为 95。</translation></message>
<message><source>For an estimate of this map's accuracy, ask for a report.</source>
  <translation>如需估计此图的准确率，请生成报告。</translation></message>
<message><source>For bedrock and depth-to-bedrock. All other units are bedrock.</source>
  <translation>用于 bedrock 和 depth-to-bedrock。其余单元均为基岩。</translation></message>
<message><source>For bins of equal width or frequency; 10 by default.</source>
  <translation>用于等宽或等频分箱，默认为 10。</translation></message>
<message><source>For depth-to-unit: the first of these that a hole meets counts.</source>
  <translation>用于 depth-to-unit：以钻孔最先遇到的为准。</translation></message>
<message><source>For depths and elevations whose headings name none. With auto, the run stops where it matters.</source>
  <translation>用于列名未注明单位的深度和高程。选 auto 时，若单位影响结果则停止运行。</translation></message>
<message><source>For dominant-unit and grade; by default the log's end.</source>
  <translation>用于 dominant-unit 和 grade；默认为编录终点。</translation></message>
<message><source>For dominant-unit and grade; by default the log's start.</source>
  <translation>用于 dominant-unit 和 grade；默认为编录起点。</translation></message>
<message><source>For samples that declare none; by default the predictors' CRS.</source>
  <translation>用于未声明坐标参照系的样本，默认与预测变量相同。</translation></message>
<message><source>For these samples; by default the earlier run's.</source>
  <translation>用于这些样本；默认沿用先前运行的。</translation></message>
<message><source>For uncorrected compass readings of bedding: degrees added to each azimuth, positive to the east.</source>
  <translation>用于未校正的层理罗盘读数：加到每个方位角上的度数，东偏为正。</translation></message>
<message><source>For unit-at-depth and unit-at-elevation.</source>
  <translation>用于 unit-at-depth 和 unit-at-elevation。</translation></message>
<message><source>From 0 to 1; by default estimated from the samples.</source>
  <translation>0 至 1；默认根据样本估计。</translation></message>
<message><source>From column</source>
  <translation>起始深度列</translation></message>
<message><source>Further sample layers</source>
  <translation>其他样本图层</translation></message>
<message><source>Further samples</source>
  <translation>更多样本</translation></message>
<message><source>Further samples that contradict locked ground and are not honoured: {count:,}.</source>
  <translation>另有与锁定区域矛盾而未被遵从的样本：{count:,}。</translation></message>
<message><source>Gaps in {layers} are filled from the other predictors, in about {cells:,} cells.</source>
  <translation>{layers} 的空缺已由其他预测变量填补，约 {cells:,} 个像元。</translation></message>
<message><source>Gaps in {layers} cost about {cells:,} cells and {samples:,} samples. Set “Fill gaps” to map them from the other predictors.</source>
  <translation>{layers} 的空缺导致损失约 {cells:,} 个像元和 {samples:,} 个样本。启用“填补空缺”可用其他预测变量为其成图。</translation></message>
<message><source>Geological map</source>
  <translation>地质图</translation></message>
<message><source>Gibbs sampling of their signed distances gave {realisations} exact maps.</source>
  <translation>对其符号距离进行 Gibbs 抽样，得到 {realisations} 幅精确图。</translation></message>
<message><source>Give at least two points on the map, and check their CRS.</source>
  <translation>请给出至少两个位于图内的点，并检查其坐标参照系。</translation></message>
<message><source>Gives P10, P50 and P90 in any polygons: of each unit's area, or of the mean, the total and the area above cut-offs of a value. For points it gives the probability of lying in one connected body.</source>
  <translation>给出任意多边形内的 P10、P50 和 P90：各单元的面积，或数值的平均值、总量及高于边界值的面积。对于点，给出其位于同一连通体内的概率。</translation></message>
<message><source>Gradients</source>
  <translation>梯度</translation></message>
<message><source>Grading contacts</source>
  <translation>正在评定界线</translation></message>
<message><source>Greatest tree depth</source>
  <translation>树的最大深度</translation></message>
<message><source>Grid and predictors</source>
  <translation>网格与预测变量</translation></message>
<message><source>Grid in {units}. North is grid north.</source>
  <translation>格网单位：{units}。北为坐标北。</translation></message>
<message><source>Ground is locked on a map with classes that this run lacks: {names}. Unlock it, or keep them.</source>
  <translation>锁定区域所在的地图含有本次运行缺少的类别：{names}。请解除锁定，或保留这些类别。</translation></message>
<message><source>Ground surface</source>
  <translation>地表</translation></message>
<message><source>Group by keywords…</source>
  <translation>按关键词分组…</translation></message>
<message><source>Group field</source>
  <translation>分组字段</translation></message>
<message><source>Group the selected names into a unit…</source>
  <translation>将所选名称归并为一个单元…</translation></message>
<message><source>Guessing the commonest class</source>
  <translation>总猜最常见类别</translation></message>
<message><source>Guessing the mean</source>
  <translation>总猜均值</translation></message>
<message><source>Half of the held-out samples lay within {held_out_distance} m of a training sample, and half of the map lies within {map_distance} m of one. The scores tend to be pessimistic if the first distance is the larger, and optimistic if it is the smaller.</source>
  <translation>半数留出样本距训练样本不超过 {held_out_distance} 米，半数图面距训练样本不超过 {map_distance} 米。前者较大时评分往往偏于悲观，较小时则偏于乐观。</translation></message>
<message><source>Hand edit of the polygons</source>
  <translation>对多边形的手工编辑</translation></message>
<message><source>Hard data</source>
  <translation>硬数据</translation></message>
<message><source>Height unit</source>
  <translation>高程单位</translation></message>
<message><source>Held out in turn, {accuracy:.0%} ± {error:.0%} of the known units were classed right. Guessing the commonest class scores {guess:.0%}.</source>
  <translation>轮流留出时，已知单元的判别正确率为 {accuracy:.0%} ± {error:.0%}。总猜最常见类别为 {guess:.0%}。</translation></message>
<message><source>Held-out occurrences found</source>
  <translation>命中的留出矿点</translation></message>
<message><source>Held-out samples against their predictions</source>
  <translation>留出样本与其预测值</translation></message>
<message><source>Held-out samples often depart from its order, so the prediction may skip units.</source>
  <translation>留出的样本常与其顺序不符，因此预测可能缺失某些单元。</translation></message>
<message><source>Held-out samples predicted right</source>
  <translation>预测正确的留出样本</translation></message>
<message><source>Held-out samples validate the map only within {distance:,.0f} m of a sample. The rest is faded on the map below: its accuracy is unknown, and may be far lower.</source>
  <translation>留出样本只能验证距样本 {distance:,.0f} m 以内的区域。其余区域在下图中以浅色遮盖：其精度未知，可能低得多。</translation></message>
<message><source>Holds the classed units and the report.</source>
  <translation>存放判别后的单元和报告。</translation></message>
<message><source>Holds the results and their record. Later steps take it as input.</source>
  <translation>存放结果及其记录。后续步骤以它为输入。</translation></message>
<message><source>Holds the scores and the report.</source>
  <translation>存放评分和报告。</translation></message>
<message><source>Holds yes or no, or overturned, upright or unknown.</source>
  <translation>内容为“是”或“否”，或 overturned、upright、unknown。</translation></message>
<message><source>Hole columns</source>
  <translation>钻孔列</translation></message>
<message><source>Holes and dips this near to the line are shown; by default a fortieth of its length.</source>
  <translation>显示距剖面线在此范围内的钻孔和产状；默认为线长的四十分之一。</translation></message>
<message><source>Holes without a survey are then vertical.</source>
  <translation>此时没有测斜数据的钻孔视为直孔。</translation></message>
<message><source>Holes: {count:,}.</source>
  <translation>钻孔：{count:,}。</translation></message>
<message><source>Horizontal scale {scale}</source>
  <translation>水平比例尺 {scale}</translation></message>
<message><source>How closely a contact must be placed to be drawn solid; by default a hundredth of the map's width.</source>
  <translation>界线定位须达到何种精度才绘为实线；默认为图宽的百分之一。</translation></message>
<message><source>How far from a road a stop may lie, in metres.</source>
  <translation>观测点距道路的最大距离，单位为米。</translation></message>
<message><source>How far from the shape the map may change. 0 changes only the shape.</source>
  <translation>地图可在距图形多远的范围内改变。0 表示只改变图形本身。</translation></message>
<message><source>How far the map is corrected round a sample to honour it, in metres. Chosen from the samples by default.</source>
  <translation>为与样本一致而在其周围校正成图的距离，单位为米。默认根据样本选定。</translation></message>
<message><source>How far to reach below the ground; by default a twentieth of the map's length, or past the deepest hole.</source>
  <translation>地表以下的深度；默认为地图长度的二十分之一，或超过最深的钻孔。</translation></message>
<message><source>How many conditioned maps to draw; by default 250, and 1,000 for the published method.</source>
  <translation>要生成的条件化图的数量；默认为 250，已发表方法为 1000。</translation></message>
<message><source>How many cores to use; all by default.</source>
  <translation>使用的处理器核数，默认全部。</translation></message>
<message><source>How many of the most similar samples count; by default chosen by cross-validation.</source>
  <translation>采用多少个最相似的样本，默认由交叉验证选定。</translation></message>
<message><source>How many realisations to write; by default 50.</source>
  <translation>输出多少次实现；默认为 50。</translation></message>
<message><source>How many stops to suggest; on a route, the most.</source>
  <translation>建议的观测点数量；对路线而言为上限。</translation></message>
<message><source>How much worse the same held-out samples are predicted when each is left out, ± one standard error. Evidence that does not help gets almost no weight.</source>
  <translation>去掉每类证据后，同一批留出样本的预测变差多少（± 一个标准误）。无助于预测的证据几乎不占权重。</translation></message>
<message><source>How probable the predicted class must be for a difference to count.</source>
  <translation>预测类别的概率须达到多少，差异才被计入。</translation></message>
<message><source>How samples are held out. Matched folds lie as far from the other samples as the map's cells do; random folds are optimistic for clustered samples.</source>
  <translation>留出样本的方式。匹配分折与其他样本的距离同图中像元相当；随机分折会高估成簇样本的效果。</translation></message>
<message><source>How the methods were tested</source>
  <translation>方法的检验方式</translation></message>
<message><source>IF</source>
  <translation>如果</translation></message>
<message><source>If the samples were read off the old map, all figures are too high.</source>
  <translation>如果样本是从旧图上读取的，则所有数字都偏高。</translation></message>
<message><source>Ignore the collars' angles</source>
  <translation>忽略孔口角度</translation></message>
<message><source>Ignored</source>
  <translation>忽略</translation></message>
<message><source>In a cell with two angles, the dip comes second, unless the field is named under “Dip field”.</source>
  <translation>单元格含两个角度时，倾角应在后，除非该字段被指定为“倾角字段”。</translation></message>
<message><source>In the class table, {first} and {second} are in different series, whose values of “order” overlap. Number the units from the youngest through all series, and give each unit its series.</source>
  <translation>类别表中 {first} 和 {second} 属于不同的层系，但这些层系的“order”值相互重叠。请从最新的单元起跨所有层系连续编号，并为每个单元填写层系。</translation></message>
<message><source>In the class table, “only_on” confines {name} by several predictors: {predictors}. Keep one of them.</source>
  <translation>类别表的“only_on”用多个预测变量限定 {name}：{predictors}。请只保留一个。</translation></message>
<message><source>In the class table, “only_on” of {name} is “{text}”. Write a categorical predictor and its codes, as in “landform: 1, 2”. The categorical predictors are: {names}.</source>
  <translation>类别表中 {name} 的“only_on”为“{text}”。请写出一个分类型预测变量及其代码，如“landform: 1, 2”。分类型预测变量有：{names}。</translation></message>
<message><source>In the class table, “order” holds “{text}”. For a column, number the units from the youngest.</source>
  <translation>类别表的“order”含有“{text}”。若要给出地层柱，请从最新的单元开始编号。</translation></message>
<message><source>In the class table, “thickness” of {name} is “{text}”. Write a number of metres above 0, such as 12.5, or leave it empty to have it estimated.</source>
  <translation>类别表中 {name} 的“thickness”为“{text}”。请填写大于 0 的米数（如 12.5），或留空以自动估计。</translation></message>
<message><source>In the environment that holds QGIS, run:</source>
  <translation>在装有 QGIS 的环境中运行：</translation></message>
<message><source>In the units of the map's CRS.</source>
  <translation>使用成图坐标参照系的单位。</translation></message>
<message><source>In {file}, the layer “{layer}” is read.</source>
  <translation>读取 {file} 中的图层“{layer}”。</translation></message>
<message><source>In {layer}, row {row} does not say to which side of the strike in “{field}” the bed dips, and other rows dip to the left. Add its quadrant, or set “Strike rule”.</source>
  <translation>在 {layer} 中，第 {row} 行未说明岩层倾向“{field}”中走向的哪一侧，而其他行倾向左侧。请补充其象限，或设置“走向规则”。</translation></message>
<message><source>In {layer}, row {row} has no hole in “{field}”. Enter it, or delete the row.</source>
  <translation>在 {layer} 中，第 {row} 行的“{field}”没有钻孔名。请填写，或删除该行。</translation></message>
<message><source>In {layer}, {count} readings have a direction and a dip of 0 in “{field}”, which can mean horizontal or not measured. Set “Dips of 0”.</source>
  <translation>在 {layer} 中，有 {count} 个测量值带有方向且“{field}”中的倾角为 0，可能表示水平，也可能表示未测量。请设置“倾角为 0”。</translation></message>
<message><source>In {layer}, “{field}” has “{text}” in row {row}, which is not understood. Such rows: {count}. {expected} Correct them, or set “{option}” to another field or to none.</source>
  <translation>在 {layer} 中，“{field}”第 {row} 行的“{text}”无法识别。此类行数：{count}。{expected}请更正，或将“{option}”设为其他字段或 none。</translation></message>
<message><source>In {layer}, “{field}” is 0 for {names}, which can be horizontal or a placeholder. Set “Dips of 0”.</source>
  <translation>在 {layer} 中，{names} 的“{field}”为 0，可能表示水平，也可能是占位值。请设置“倾角为 0”。</translation></message>
<message><source>In {layer}, “{field}” is given for both angles. Name it only for the one that comes first in its cells: under “Dip field” or “Dip direction field”.</source>
  <translation>在 {layer} 中，“{field}”被同时指定给两个角度。请只为单元格中排在前面的角度指定它：“倾角字段”或“倾向字段”。</translation></message>
<message><source>In {layer}, “{field}” leaves it open which way is down: -90, 90 or 0. Set “Dips”.</source>
  <translation>{layer} 中的“{field}”未表明垂直向下是 -90、90 还是 0。请设置“倾角”。</translation></message>
<message><source>In {layer}, “{field}” may distinguish types of structure: {values}. List those to use under “{option}”, or set “{field_option}” to none to use every row.</source>
  <translation>在 {layer} 中，“{field}”可能区分了构造类型：{values}。请在“{option}”中列出要使用的类型，或将“{field_option}”设为 none 以使用所有行。</translation></message>
<message><source>In {layer}, “{field}” may hold dip directions, some of them to the left of the strike. Name it under “Dip direction field”, or set “Strike rule”.</source>
  <translation>在 {layer} 中，“{field}”可能是倾向，其中有些位于走向左侧。请将其指定为“倾向字段”，或设置“走向规则”。</translation></message>
<message><source>In {layer}, “{field}” needs WKT, WKB or GeoJSON, but row {row} has “{text}”. Such rows: {count}.</source>
  <translation>{layer} 的“{field}”应为 WKT、WKB 或 GeoJSON，但第 {row} 行是“{text}”。此类行共 {count} 行。</translation></message>
<message><source>In {layer}, “{field}” needs plain numbers, but row {row} has “{text}”. Correct it, leave it blank, or set “{option}” to another column.</source>
  <translation>在 {layer} 中，“{field}”需要纯数字，但第 {row} 行是“{text}”。请更正、留空，或将“{option}”设为其他列。</translation></message>
<message><source>In {layer}, “{field}” needs plain numbers, but row {row} has “{text}”. Such rows: {count}.</source>
  <translation>{layer} 的“{field}”应为纯数字，但第 {row} 行是“{text}”。此类行共 {count} 行。</translation></message>
<message><source>In {layer}, “{text}” can mean {low:g} or {high:g}. Set “Decimal mark”.</source>
  <translation>{layer} 中的“{text}”可能是 {low:g}，也可能是 {high:g}。请设置“小数点符号”。</translation></message>
<message><source>In {layer}, “{x}” and “{y}” in the predictors' CRS are not where “{longitude}” and “{latitude}” are. Set “CRS of the samples”, or choose “X column” and “Y column”.</source>
  <translation>{layer} 中，“{x}”和“{y}”按预测变量的坐标参照系所得的位置与“{longitude}”和“{latitude}”不符。请设置“样本的坐标参照系”，或选择“X 列”和“Y 列”。</translation></message>
<message><source>In “{field}”, -{limit} can be a measurement, or mean below a detection limit of {limit}. Set “Negative values” to measured or below-detection.</source>
  <translation>“{field}”中的 -{limit} 可能是实测值，也可能表示低于检出限 {limit}。请将“负值”设为 measured 或 below-detection。</translation></message>
<message><source>In “{field}”, these would be the top of bedrock, but may be cover, core loss or the end of a hole: {names}. Name them under “Cover units” or “Unlogged entries”, or set “Top of bedrock”.</source>
  <translation>在“{field}”中，以下各项将被视为基岩顶面，但可能是覆盖层、岩心缺失或终孔标记：{names}。请将其列入“覆盖层单元”或“未编录标记”，或设置“基岩顶面”。</translation></message>
<message><source>In “{field}”, {values} is taken to mean no value. Such rows: {count}.</source>
  <translation>“{field}”中的 {values} 视为无值。此类行共 {count} 行。</translation></message>
<message><source>In “{field}”, {values} lies far from all other collars. If it stands for an unknown elevation, enter it under “Values that mean missing”.</source>
  <translation>“{field}”中的 {values} 与其他孔口相差很大。若它表示高程未知，请将其填入“表示缺失的值”。</translation></message>
<message><source>Inclined holes cannot be placed without the unit of x and y. Set “CRS of the samples”.</source>
  <translation>不知道 x 和 y 的单位就无法定位斜孔。请设置“样本的坐标参照系”。</translation></message>
<message><source>Inherit that run's options and evidence, and fit the model again.</source>
  <translation>继承该运行的选项和证据，并重新拟合模型。</translation></message>
<message><source>Inherit that run's options and evidence, score its map on the new samples, and update it without retuning.</source>
  <translation>继承该运行的选项和证据，用新样本检验其图件，并在不重新调参的情况下更新。</translation></message>
<message><source>Inherited from the earlier run: {options}.</source>
  <translation>继承自先前的运行：{options}。</translation></message>
<message><source>Inside the 80% interval</source>
  <translation>落在 80% 区间内</translation></message>
<message><source>Inside the area of applicability</source>
  <translation>适用范围之内</translation></message>
<message><source>Install</source>
  <translation>安装</translation></message>
<message><source>Installing Python packages</source>
  <translation>正在安装 Python 包</translation></message>
<message><source>Intervals</source>
  <translation>层段</translation></message>
<message><source>Intervals: {count:,}.</source>
  <translation>层段：{count:,}。</translation></message>
<message><source>It contains these stations: {stations}.</source>
  <translation>其中包含以下观测点：{stations}。</translation></message>
<message><source>It has no heights: add a DEM to the predictors, and name it under “Elevation”.</source>
  <translation>它没有高程：请将 DEM 加入预测变量，并在“高程”中指定。</translation></message>
<message><source>It has no stratigraphic column: give the units an “order” in the “Class table”.</source>
  <translation>它没有地层柱：请在“类别表”中为各单元填写“order”。</translation></message>
<message><source>It has no stratigraphic field, which needs the method exact or kriging and two sampled units.</source>
  <translation>它没有地层势场；势场需要 exact 或 kriging 方法以及两个有样本的单元。</translation></message>
<message><source>It honours all {count:,} samples that are hard data.</source>
  <translation>与全部 {count:,} 个硬数据样本一致。</translation></message>
<message><source>It need not honour its {count:,} samples.</source>
  <translation>未必与其 {count:,} 个样本一致。</translation></message>
<message><source>Its top or its base is not observed</source>
  <translation>未观测到其顶或底</translation></message>
<message><source>Keep flat edges</source>
  <translation>保留平坦边缘</translation></message>
<message><source>Keep the branches that cross-validation would cut off.</source>
  <translation>保留交叉验证会剪去的分支。</translation></message>
<message><source>Kept apart, although only their case differs: {names}. A class table can merge them.</source>
  <translation>以下名称仅大小写不同，但未合并：{names}。可用类别表合并。</translation></message>
<message><source>Known deposits or occurrences of one type: points, lines, polygons, or a table with x and y columns.</source>
  <translation>同一类型的已知矿床或矿点：点、线、面，或带 x、y 列的表格。</translation></message>
<message><source>Known units</source>
  <translation>已知单元</translation></message>
<message><source>Kriging with a fitted covariance that includes the predictors.</source>
  <translation>采用学习所得协方差的克里金，以预测变量为漂移。</translation></message>
<message><source>Kriging with a fitted covariance, blended with {tree_count} trees that have a weight of {weight:.0%}.</source>
  <translation>采用学习所得协方差的克里金，并与 {tree_count} 棵树融合，树的权重为 {weight:.0%}。</translation></message>
<message><source>Layer</source>
  <translation>图层</translation></message>
<message><source>Layers, such as faults. The metres to the nearest feature of each are a predictor.</source>
  <translation>断层等图层。到各图层最近要素的米数是一个预测变量。</translation></message>
<message><source>Layout</source>
  <translation>布局</translation></message>
<message><source>Leaf size</source>
  <translation>叶节点大小</translation></message>
<message><source>Learns from units of known class and their numeric fields, and classes the unknown units. It needs no raster.</source>
  <translation>从类别已知的单元及其数值字段中学习，并判别未知单元。无需栅格。</translation></message>
<message><source>Left</source>
  <translation>左侧</translation></message>
<message><source>Left out, as copies of other predictors: {names}.</source>
  <translation>因与其他预测变量重复而未使用：{names}。</translation></message>
<message><source>Left out, since the run did not use them: {names}.</source>
  <translation>因该运行未使用而略去：{names}。</translation></message>
<message><source>Left out, with no data in the area: {names}.</source>
  <translation>因区内无数据而未使用：{names}。</translation></message>
<message><source>Left out, with the same value everywhere: {names}.</source>
  <translation>因处处取值相同而未使用：{names}。</translation></message>
<message><source>Length of the route (m)</source>
  <translation>路线长度（米）</translation></message>
<message><source>Letter</source>
  <translation>字母</translation></message>
<message><source>Likely mislabels</source>
  <translation>疑似标注错误</translation></message>
<message><source>Line</source>
  <translation>线</translation></message>
<message><source>Line of section</source>
  <translation>剖面线</translation></message>
<message><source>Line {line} of {layer} has {count} values under {width} headings. Add the missing heading, or put quotation marks around values that hold the separator.</source>
  <translation>{layer} 第 {line} 行有 {count} 个值，而列标题只有 {width} 个。请补上缺少的标题，或给含分隔符的值加引号。</translation></message>
<message><source>Line {line} of {layer} opens a quotation mark that is not closed. Remove or close it.</source>
  <translation>{layer} 第 {line} 行的引号未闭合。请删除或补全。</translation></message>
<message><source>Lines along which units may end or be offset.</source>
  <translation>单元可沿其终止或错动的线。</translation></message>
<message><source>Lines or polygons overruled by other observations: {count}, in {cells} cells.</source>
  <translation>被其他观测否决的线或多边形：{count} 个，涉及 {cells} 个像元。</translation></message>
<message><source>Load example</source>
  <translation>加载示例</translation></message>
<message><source>Lock</source>
  <translation>锁定</translation></message>
<message><source>Locked ground</source>
  <translation>锁定区域</translation></message>
<message><source>Locked ground is a polygon. Draw one with three vertices or more.</source>
  <translation>锁定区域必须是多边形。请绘制至少有三个顶点的多边形。</translation></message>
<message><source>Log transform</source>
  <translation>对数变换</translation></message>
<message><source>Logged field</source>
  <translation>编录字段</translation></message>
<message><source>Logged units at their depths, from the task for drill holes. They need a column and an elevation.</source>
  <translation>来自钻孔任务的编录单元及其深度。需要地层柱和高程。</translation></message>
<message><source>MDLP binning needs classes. Choose bins of equal width or frequency.</source>
  <translation>MDLP 分箱需要类别。请选择等宽或等频分箱。</translation></message>
<message><source>Magnetic declination</source>
  <translation>磁偏角</translation></message>
<message><source>Make a class map with the default method to draw on it.</source>
  <translation>请先用默认方法生成类别图，才能在其上绘制。</translation></message>
<message><source>Make a sheet to print</source>
  <translation>制作打印图幅</translation></message>
<message><source>Make the realisations</source>
  <translation>生成各次实现</translation></message>
<message><source>Manual steps…</source>
  <translation>手动步骤…</translation></message>
<message><source>Map another area</source>
  <translation>为另一区域制图</translation></message>
<message><source>Map prospectivity</source>
  <translation>成矿远景预测</translation></message>
<message><source>Map the bedrock beneath the cover</source>
  <translation>绘制覆盖层之下的基岩</translation></message>
<message><source>Map the probability of exceeding each of these values, in the field's units. Targets and infill need one.</source>
  <translation>绘制超过各值的概率，单位与字段相同。靶区和加密采样至少需要一个。</translation></message>
<message><source>Map values, not classes</source>
  <translation>绘制数值而非类别</translation></message>
<message><source>Map wherever any predictor has data, estimating the missing predictors from the others.</source>
  <translation>只要有任一预测变量有数据即成图，缺失的变量由其他变量估计。</translation></message>
<message><source>Mapping</source>
  <translation>正在成图</translation></message>
<message><source>Mapping on {threads} threads of the cluster.</source>
  <translation>正在用集群的 {threads} 个线程成图。</translation></message>
<message><source>Mapping the bedrock beneath the cover</source>
  <translation>正在绘制覆盖层之下的基岩</translation></message>
<message><source>Mapping the contacts</source>
  <translation>正在计算界面高程</translation></message>
<message><source>Maps</source>
  <translation>图件</translation></message>
<message><source>Maps a measurement, such as a grade or a thickness, from predictor rasters and samples. The default method reproduces every sample, and maps its own uncertainty as a standard deviation and quantiles.</source>
  <translation>根据预测变量栅格和样本，对品位、厚度等测量值成图。默认方法重现每个样本，并以标准差和分位数给出不确定性图。</translation></message>
<message><source>Maps classes from predictor rasters and field observations. The default method honours every observation, chooses its own settings and estimates its accuracy on samples that it held out.</source>
  <translation>根据预测变量栅格和野外观测生成类别图。默认方法与每个观测一致，自动选择参数，并用留出样本估计准确率。</translation></message>
<message><source>Maps the parts of a whole, such as sand, silt and clay, so that they are positive, sum to the whole and honour every sample. For a soil texture it also maps the USDA class.</source>
  <translation>绘制总量的各组分（如砂粒、粉粒和黏粒），使其为正、总和等于总量，并与所有样本一致。对于土壤质地，还绘制 USDA 类别。</translation></message>
<message><source>Margin</source>
  <translation>裕度</translation></message>
<message><source>Mask</source>
  <translation>掩膜</translation></message>
<message><source>Mean</source>
  <translation>均值</translation></message>
<message><source>Mean in {name}</source>
  <translation>{name} 的均值</translation></message>
<message><source>Mean of {value}</source>
  <translation>{value} 的平均值</translation></message>
<message><source>Merged spellings of one class: {names}.</source>
  <translation>已合并同一类别的不同写法：{names}。</translation></message>
<message><source>Merging small patches</source>
  <translation>正在合并小图斑</translation></message>
<message><source>Method</source>
  <translation>方法</translation></message>
<message><source>Methods</source>
  <translation>方法</translation></message>
<message><source>Methods compared for “{field}”</source>
  <translation>“{field}”的方法比较</translation></message>
<message><source>Metres; negative inside the class</source>
  <translation>米；类别内部为负</translation></message>
<message><source>Midway between the two mean scores, or their mean weighted by class size, which favours a rare class.</source>
  <translation>取两类平均得分的中点，或按类别大小加权的平均值（偏向稀少类别）。</translation></message>
<message><source>Minimum area (m²)</source>
  <translation>最小面积（m²）</translation></message>
<message><source>Minimum exceedance probability</source>
  <translation>最小超越概率</translation></message>
<message><source>Minimum percentile</source>
  <translation>最低百分位</translation></message>
<message><source>Minimum probability</source>
  <translation>最小概率</translation></message>
<message><source>Missing values</source>
  <translation>缺失值</translation></message>
<message><source>Model</source>
  <translation>模型</translation></message>
<message><source>Model the logarithm, as suits most grades. Maps keep the field's units; errors are those of ln(value).</source>
  <translation>对对数建模，适用于多数品位数据。图件保持字段的单位；误差针对 ln(数值)。</translation></message>
<message><source>More</source>
  <translation>更多</translation></message>
<message><source>More example data</source>
  <translation>更多示例数据</translation></message>
<message><source>Most probable class</source>
  <translation>最可能的类别</translation></message>
<message><source>Most probable class, with the samples</source>
  <translation>最可能的类别及样本</translation></message>
<message><source>N</source>
  <translation>北</translation></message>
<message><source>N NE E SE S SW W NW</source>
  <translation>北 北东 东 南东 南 南西 西 北西</translation></message>
<message><source>Name</source>
  <translation>名称</translation></message>
<message><source>Name field of the points</source>
  <translation>点的名称字段</translation></message>
<message><source>Name field of the polygons</source>
  <translation>多边形的名称字段</translation></message>
<message><source>Names the ends of the line, as in A–A′. By default A, or the next unused one.</source>
  <translation>剖面线两端的名称，如 A–A′。默认为 A，或下一个未用的字母。</translation></message>
<message><source>Nearest neighbours</source>
  <translation>近邻数</translation></message>
<message><source>Nearest neighbours in standardised predictors: k = {nearest}, weighted by 1/d².</source>
  <translation>标准化预测变量空间中的最近邻：k = {nearest}，按 1/d² 加权。</translation></message>
<message><source>Nearest neighbours in standardised predictors: k = {nearest}, weighted equally.</source>
  <translation>标准化预测变量空间中的最近邻：k = {nearest}，等权。</translation></message>
<message><source>Nearest occurrence (m)</source>
  <translation>最近矿点（米）</translation></message>
<message><source>Needed only if its heading is unusual.</source>
  <translation>仅在列名不常见时需要。</translation></message>
<message><source>Needed only where a table leaves it open what 1,234 means.</source>
  <translation>仅当无法从表格判断 1,234 的含义时才需要。</translation></message>
<message><source>Needs bedding or an elevation</source>
  <translation>需要层理或高程</translation></message>
<message><source>Negative values</source>
  <translation>负值</translation></message>
<message><source>Neighbour weights</source>
  <translation>近邻权重</translation></message>
<message><source>New run folder</source>
  <translation>新运行文件夹</translation></message>
<message><source>Next change</source>
  <translation>下一处变化</translation></message>
<message><source>Next stops</source>
  <translation>下一批观测点</translation></message>
<message><source>No CRS is stated; units are taken for metres.</source>
  <translation>未指定坐标系；单位按米计。</translation></message>
<message><source>No accessible cell is uncertain about {names}. Aim at another unit or contact.</source>
  <translation>没有可到达的像元对 {names} 存在不确定性。请针对其他单元或界线。</translation></message>
<message><source>No cell has every predictor; the largest gaps are in {layers}. Leave one out, or set “Fill gaps”.</source>
  <translation>没有像元具备全部预测变量，空缺最大的是 {layers}。请去掉其一，或启用“填补空缺”。</translation></message>
<message><source>No cell is left for these classes, so the map lacks them: {names} ({cause}).</source>
  <translation>以下类别没有剩余像元，图中将不含它们：{names}（{cause}）。</translation></message>
<message><source>No class</source>
  <translation>无类别</translation></message>
<message><source>No collar</source>
  <translation>无孔口</translation></message>
<message><source>No collar elevation</source>
  <translation>无孔口高程</translation></message>
<message><source>No feature of {layer} has a position. Check its geometry and CRS.</source>
  <translation>{layer} 的要素都没有位置。请检查其几何和坐标参照系。</translation></message>
<message><source>No feature of {layer} has a position. Choose another layer.</source>
  <translation>{layer} 的要素都没有位置。请另选图层。</translation></message>
<message><source>No hole gives a sample. The field “status” says why.</source>
  <translation>没有钻孔给出样本。原因见“status”字段。</translation></message>
<message><source>No installed font has these characters: {characters}. Install one, such as Noto Sans CJK.</source>
  <translation>已安装的字体均不含这些字符：{characters}。请安装一种字体，如 Noto Sans CJK。</translation></message>
<message><source>No interval is logged as {names}. The units are: {units}.</source>
  <translation>没有层段被编录为 {names}。现有单元：{units}。</translation></message>
<message><source>No intervals</source>
  <translation>无层段</translation></message>
<message><source>No known unit has a value of {fields}. Leave that out.</source>
  <translation>已知单元都没有 {fields} 的值。请将其去掉。</translation></message>
<message><source>No known unit has these values of “{field}”: {names}.</source>
  <translation>没有已知单元的“{field}”取以下值：{names}。</translation></message>
<message><source>No named polygon of the old map lies on the prediction. Check its CRS and class field.</source>
  <translation>旧图中有名称的多边形都不在预测图上。请检查其坐标参照系和类别字段。</translation></message>
<message><source>No polygon of {layer} covers a mapped cell. Check its position and its CRS.</source>
  <translation>{layer} 中没有多边形覆盖已成图的像元。请检查其位置和坐标参照系。</translation></message>
<message><source>No position</source>
  <translation>无位置</translation></message>
<message><source>No predictor data</source>
  <translation>无预测变量数据</translation></message>
<message><source>No predictor is called “{name}”, as given under “{option}”. Choose from: {names}.</source>
  <translation>没有名为“{name}”的预测变量（见“{option}”）。可选：{names}。</translation></message>
<message><source>No predictor varies within the area: {names}. Check the layers, the extent and the cell size.</source>
  <translation>没有预测变量在区内有变化：{names}。请检查图层、范围和像元大小。</translation></message>
<message><source>No row of {layer} has the type “{value}”. Correct “{option}” or “{field_option}”.</source>
  <translation>{layer} 中没有类型为“{value}”的行。请更正“{option}”或“{field_option}”。</translation></message>
<message><source>No sample can be used. {summary}</source>
  <translation>没有可用的样本。{summary}</translation></message>
<message><source>No sample has a certain class, so none can be scored.</source>
  <translation>没有类别确定的样本，因此无法评分。</translation></message>
<message><source>No sample has these classes of {layer}, which are mapped all the same: {names}.</source>
  <translation>{layer} 的这些类别没有样本，但仍会成图：{names}。</translation></message>
<message><source>No sample in the area has the class {names}. Its classes are: {classes}.</source>
  <translation>区内没有类别为 {names} 的样本。现有类别：{classes}。</translation></message>
<message><source>No sample lies on these categories of {name}, which cover {fraction:.2%} of the map: {codes}.</source>
  <translation>{name} 的以下类型上没有样本，它们占全图的 {fraction:.2%}：{codes}。</translation></message>
<message><source>No samples could be held out, so the accuracy of this map is unknown.</source>
  <translation>无法留出样本，因此此图的准确率未知。</translation></message>
<message><source>No significant difference</source>
  <translation>无显著差异</translation></message>
<message><source>No station is in it. The nearest of its unit is {stations}, {distance:,.0f} m away.</source>
  <translation>其中没有观测点。该单元最近的观测点是 {stations}，相距 {distance:,.0f} m。</translation></message>
<message><source>No stop is within reach on a round trip of {distance:,.0f} m. Lengthen it, move the start, or check that the roads and the accessible ground lead from there to the area.</source>
  <translation>{distance:,.0f} 米的往返路线到不了任何观测点。请加长路线、移动起点，或检查道路和可进入区域是否从起点通往该区域。</translation></message>
<message><source>No unit dominates</source>
  <translation>没有占优势的单元</translation></message>
<message><source>No unit is marked as cover. In a class table, write yes for some in the column “cover”.</source>
  <translation>没有单元被标为覆盖层。请在类别表的“cover”列中为相应单元填写 yes。</translation></message>
<message><source>No unit of the old map is named like a class. Check its unit field.</source>
  <translation>旧图中没有与类别同名的单元。请检查其单元字段。</translation></message>
<message><source>No unknown unit has all the predictor fields filled in.</source>
  <translation>没有未知单元填全了所有预测字段。</translation></message>
<message><source>No unsampled cell of the area aimed at is within reach. Check that it is on the map.</source>
  <translation>目标区域内没有可到达的未采样像元。请检查该区域是否在地图上。</translation></message>
<message><source>No unsampled cell of the map is within reach. Check the access and road layers.</source>
  <translation>没有可到达的未采样像元。请检查可进入区域和道路图层。</translation></message>
<message><source>No value</source>
  <translation>无数值</translation></message>
<message><source>No vertical exaggeration</source>
  <translation>无垂向夸大</translation></message>
<message><source>None of the old map's units ({units}) is a class of the prediction ({classes}). Choose another field, or match the names in a class table.</source>
  <translation>旧图的单元（{units}）都不是预测图的类别（{classes}）。请另选字段，或用类别表对应名称。</translation></message>
<message><source>Normal fault</source>
  <translation>正断层</translation></message>
<message><source>North of the bedding</source>
  <translation>层理的北向</translation></message>
<message><source>Not a class of the map</source>
  <translation>不是图上的类别</translation></message>
<message><source>Not averaged, since they seem to be directions: {names}. If they are, list them as “Angles”.</source>
  <translation>以下变量疑似方向，未取平均：{names}。若确为方向，请列入“角度”。</translation></message>
<message><source>Not in the class table, and so mapped as they are: {names}.</source>
  <translation>不在类别表中，按原名成图：{names}。</translation></message>
<message><source>Not logged where it matters</source>
  <translation>关键位置未编录</translation></message>
<message><source>Not modelled</source>
  <translation>未建模</translation></message>
<message><source>Not wholly mapped</source>
  <translation>未完全成图</translation></message>
<message><source>Note</source>
  <translation>备注</translation></message>
<message><source>Nothing is mapped here.</source>
  <translation>此处未成图。</translation></message>
<message><source>Nothing to derive. Name a predictor under “Terrain”, “Gradients” or “Ratios”: {names}.</source>
  <translation>没有可派生的内容。请在“地形”“梯度”或“比值”中指定预测变量：{names}。</translation></message>
<message><source>Number of folds</source>
  <translation>折数</translation></message>
<message><source>OLD=NEW for each predictor or stack that has another name here.</source>
  <translation>对此处名称不同的每个预测变量或多波段栅格，写作 旧名=新名。</translation></message>
<message><source>Observation</source>
  <translation>观测</translation></message>
<message><source>Observations in the new area, which the map learns from and honours.</source>
  <translation>新区域中的观测，地图从中学习并与之吻合。</translation></message>
<message><source>Observations: {observations}. Predictors ({count}): {predictors}.</source>
  <translation>观测资料：{observations}。预测变量（{count} 个）：{predictors}。</translation></message>
<message><source>Observed</source>
  <translation>实测</translation></message>
<message><source>Observed accuracy</source>
  <translation>实际准确率</translation></message>
<message><source>Observed lines with one class on their left and another on their right. They are hard data.</source>
  <translation>实测的线，其左侧为一个类别，右侧为另一个。它们是硬数据。</translation></message>
<message><source>Observed ↓, predicted →</source>
  <translation>观测 ↓，预测 →</translation></message>
<message><source>Occurrences</source>
  <translation>矿点</translation></message>
<message><source>Occurrences within this distance are held out together; by default up to a twentieth of the map's width.</source>
  <translation>相距在此距离以内的矿点一并留出；默认最多为图幅宽度的二十分之一。</translation></message>
<message><source>Of elevations whose file states none. By default metres, but a grid in feet needs this option.</source>
  <translation>用于文件未声明单位的高程。默认为米，但以英尺为单位的网格必须指定。</translation></message>
<message><source>Of tables and shapefiles that are neither Unicode nor in the Windows code page, such as gbk.</source>
  <translation>用于既非 Unicode 也非 Windows 代码页的表格和 Shapefile，如 gbk。</translation></message>
<message><source>Of the bedding, if its name is unusual.</source>
  <translation>层理的字段，名称不常见时指定。</translation></message>
<message><source>Of the bedding, if its name is unusual; or none to use only the trends.</source>
  <translation>层理的该字段（名称不常见时填写）；或填 none，仅使用走向趋势。</translation></message>
<message><source>Of the contacts; by default left_class.</source>
  <translation>界线的字段；默认为 left_class。</translation></message>
<message><source>Of the contacts; by default right_class.</source>
  <translation>界线的字段；默认为 right_class。</translation></message>
<message><source>Of the faults, if its name is unusual; or none.</source>
  <translation>断层的该字段（名称不常见时填写）；或 none。</translation></message>
<message><source>Of the picture; by default 1, or more if the section would be too flat to read.</source>
  <translation>用于图片；默认为 1，剖面过扁而难以阅读时取更大值。</translation></message>
<message><source>Of the {count} realisations, a tenth give a class less than its P10 and a tenth more than its P90. The map takes the most probable class of each cell, which favours common classes, so its area can lie outside that range.</source>
  <translation>在 {count} 个实现中，十分之一给出的类别面积小于其 P10，十分之一大于其 P90。地图取每个像元最可能的类别，这有利于常见类别，因此其面积可能落在该范围之外。</translation></message>
<message><source>Old map</source>
  <translation>旧图</translation></message>
<message><source>Old unit without samples</source>
  <translation>无样本的旧图单元</translation></message>
<message><source>Old units that the new legend lacks are compared as the class that each mostly became: {pairs}.</source>
  <translation>新图例中没有的旧单元，按其大部分变成的类别进行对比：{pairs}。</translation></message>
<message><source>Older: move down the column</source>
  <translation>更老：在地层柱中下移</translation></message>
<message><source>On a map of values, a body is the ground above a cut-off. Set “Cut-offs”.</source>
  <translation>在数值图中，连通体是高于边界值的区域。请设置“边界值”。</translation></message>
<message><source>On the map</source>
  <translation>图上</translation></message>
<message><source>On the same held-out samples, the model scores {accuracy:.0%}, guessing the commonest class scores {commonest_class_accuracy:.0%}, and copying the nearest sample {nearest_sample_accuracy:.0%}.</source>
  <translation>在同一批留出样本上，模型得分为 {accuracy:.0%}，猜最常见的类别为 {commonest_class_accuracy:.0%}，照搬最近样本为 {nearest_sample_accuracy:.0%}。</translation></message>
<message><source>On the same scale, position scores {value:.3g}.</source>
  <translation>按同一尺度，位置的得分为 {value:.3g}。</translation></message>
<message><source>On which hand the beds dip, looking along a strike. With auto it is the right, and ambiguous data stop the run.</source>
  <translation>沿走向看，岩层倾向哪一侧。auto 表示右侧，有疑问时停止运行。</translation></message>
<message><source>On {count} samples that the method did not see, ± one standard error. Accuracy is the share of samples predicted right, and the Rand index the share of pairs rightly put together or apart. The Brier score and the calibration error judge the probabilities: lower is better.</source>
  <translation>基于方法未见过的 {count} 个样本，± 一个标准误。准确率是预测正确的样本比例，兰德指数是被正确归为同类或异类的样本对比例。Brier 评分和校准误差用于评价概率，越低越好。</translation></message>
<message><source>On {count} samples that the method did not see, ± one standard error. RMSE is the typical error, R² the share of the variance explained, and bias the mean error. A calibrated 80% interval holds about 80% of the samples.</source>
  <translation>基于方法未见过的 {count} 个样本，± 一个标准误。均方根误差是典型误差，R² 是被解释的方差比例，偏差是平均误差。校准良好的 80% 区间应包含约 80% 的样本。</translation></message>
<message><source>One HTML page with the maps, scores and method.</source>
  <translation>一个 HTML 页面，含图件、评分和方法。</translation></message>
<message><source>One band per class; by default in the run folder.</source>
  <translation>每个类别一个波段，默认存于运行文件夹。</translation></message>
<message><source>One field for each part of the whole, all in the same unit, such as sand, silt and clay.</source>
  <translation>总量的每个组分各一个字段，单位须相同，如砂粒、粉粒和黏粒。</translation></message>
<message><source>One for each layer, in order. Text is categorical; so are numbers listed under “Categorical predictors”.</source>
  <translation>按顺序每个图层一个。文本为分类型；列在“分类型预测变量”中的数字也是。</translation></message>
<message><source>One line, straight or bent. Its first vertex is on the left of the section.</source>
  <translation>一条直线或折线。其第一个顶点位于剖面左端。</translation></message>
<message><source>One of binding (hard data), training (soft data) or auto for each sample layer, in order. With auto, polygons that cover most of the area are taken for an old map, and all else is hard data.</source>
  <translation>按顺序为每个样本图层指定 binding（硬数据）、training（软数据）或 auto。auto 时，覆盖本区大部分的多边形被当作旧图，其余均为硬数据。</translation></message>
<message><source>One of several classes</source>
  <translation>几个类别之一</translation></message>
<message><source>One row per band, both counted from 1. A predictor with no row gives all its bands.</source>
  <translation>每个波段一行，两列均从 1 起计。未列出的预测变量使用其全部波段。</translation></message>
<message><source>One unit to a line, with the words that mark it, as in Granite: granit, pegmatite</source>
  <translation>每行一个单元及其标志词，例如 花岗岩：花岗，伟晶</translation></message>
<message><source>Only for: {methods}.</source>
  <translation>仅适用于：{methods}。</translation></message>
<message><source>Only polygons that are soft data, such as an old map's, have these classes: {names}.</source>
  <translation>以下类别仅见于作为软数据的多边形（如旧图）：{names}。</translation></message>
<message><source>Open</source>
  <translation>打开</translation></message>
<message><source>Open Terminal and run this, with the name of your QGIS application:</source>
  <translation>打开“终端”并运行以下命令（请换成您的 QGIS 应用名称）：</translation></message>
<message><source>Open a class table…</source>
  <translation>打开类别表…</translation></message>
<message><source>Open a terminal and run this. It writes only to your home folder:</source>
  <translation>打开终端并运行以下命令。它只写入您的主文件夹：</translation></message>
<message><source>Open the OSGeo4W Shell from the Start menu and run:</source>
  <translation>从“开始”菜单打开 OSGeo4W Shell 并运行：</translation></message>
<message><source>Open the log</source>
  <translation>打开日志</translation></message>
<message><source>Open the run folder</source>
  <translation>打开运行文件夹</translation></message>
<message><source>Options not to inherit from the earlier run, such as faults, or single layers, as in contacts=monday.gpkg.</source>
  <translation>不从先前运行继承的选项（如 faults）或单个图层（如 contacts=monday.gpkg）。</translation></message>
<message><source>Order</source>
  <translation>顺序</translation></message>
<message><source>Outlines the ground where the prediction confidently differs from an existing map.</source>
  <translation>圈出预测图有把握地不同于已有图件的区域。</translation></message>
<message><source>Outlining targets</source>
  <translation>正在圈定靶区</translation></message>
<message><source>Output folder</source>
  <translation>输出文件夹</translation></message>
<message><source>Outputs</source>
  <translation>输出</translation></message>
<message><source>Outside the area</source>
  <translation>位于区外</translation></message>
<message><source>Outside the area of applicability</source>
  <translation>适用范围之外</translation></message>
<message><source>Outside the column, and so drawn only at the surface: {names}. The beds continue beneath those that the class table marks as cover.</source>
  <translation>不在地层柱中，因此只绘于地表：{names}。在类别表标为覆盖层的单元之下，地层继续延伸。</translation></message>
<message><source>Overlapping intervals disagree</source>
  <translation>重叠层段不一致</translation></message>
<message><source>Overruled by: {evidence}</source>
  <translation>否决依据：{evidence}</translation></message>
<message><source>Overruled in its cell</source>
  <translation>在所在像元被否决</translation></message>
<message><source>Overruled in some cells</source>
  <translation>在部分像元被否决</translation></message>
<message><source>Overturned</source>
  <translation>倒转</translation></message>
<message><source>Overturned field</source>
  <translation>倒转字段</translation></message>
<message><source>Overwrite</source>
  <translation>覆盖</translation></message>
<message><source>P50 (P10 to P90) of {count} realisations.</source>
  <translation>{count} 次实现的 P50（P10 至 P90）。</translation></message>
<message><source>Paint</source>
  <translation>涂绘</translation></message>
<message><source>Painted areas</source>
  <translation>涂绘的面</translation></message>
<message><source>Painted lines</source>
  <translation>涂绘的线</translation></message>
<message><source>Painted points</source>
  <translation>涂绘的点</translation></message>
<message><source>Painted units</source>
  <translation>涂绘单元</translation></message>
<message><source>Painted units edit a finished map and train no model, so they change no score.</source>
  <translation>涂绘单元只修改已完成的地图，不参与模型训练，因此不改变任何评分。</translation></message>
<message><source>Paired predictors</source>
  <translation>配对的预测变量</translation></message>
<message><source>Paler: extrapolated</source>
  <translation>浅色：外推区</translation></message>
<message><source>Paper</source>
  <translation>纸张</translation></message>
<message><source>Part of the old map</source>
  <translation>旧图的一部分</translation></message>
<message><source>Pass over gaps</source>
  <translation>跳过空缺段</translation></message>
<message><source>Percentile</source>
  <translation>百分位</translation></message>
<message><source>Percentile of the area</source>
  <translation>全区百分位</translation></message>
<message><source>Permutation importance</source>
  <translation>置换重要性</translation></message>
<message><source>Pick a unit from the map, or click it in the legend</source>
  <translation>从地图上拾取单元，或在图例中单击它</translation></message>
<message><source>Picture</source>
  <translation>图片</translation></message>
<message><source>Points to connect</source>
  <translation>要判断连通的点</translation></message>
<message><source>Points with a dip, and a dip direction or strike. Without a dip they give a trend.</source>
  <translation>带倾角及倾向或走向的点。没有倾角时提供走向趋势。</translation></message>
<message><source>Points, lines or polygons, each with a class that is not there.</source>
  <translation>点、线或多边形，各带一个该处不存在的类别。</translation></message>
<message><source>Points, or a table with each hole's x and y.</source>
  <translation>点，或含各钻孔 x 和 y 的表。</translation></message>
<message><source>Polygon layers, such as a soil map, each with a field that is a predictor.</source>
  <translation>多边形图层（如土壤图），各有一个字段作为预测变量。</translation></message>
<message><source>Polygon predictors</source>
  <translation>多边形预测变量</translation></message>
<message><source>Polygons</source>
  <translation>多边形</translation></message>
<message><source>Polygons inside which the previous run's map stays as it is. Evidence that contradicts it is listed.</source>
  <translation>这些多边形内保持上次运行的地图不变。与之矛盾的证据会被列出。</translation></message>
<message><source>Polygons of the old map without a unit, left out: {count}.</source>
  <translation>旧图中没有单元名而未使用的多边形：{count} 个。</translation></message>
<message><source>Polygons of {layer} of which only the mapped part is counted: {count} ({names}).</source>
  <translation>{layer} 中仅统计已成图部分的多边形：{count} 个（{names}）。</translation></message>
<message><source>Polygons that every stop must lie in.</source>
  <translation>每个观测点都须位于其中的多边形。</translation></message>
<message><source>Polygons to map within. Samples outside them are used too, except by validate, apply, prospectivity and exact-published.</source>
  <translation>在这些多边形内成图。其外的样本也会被使用，但 validate、apply、prospectivity 和 exact-published 除外。</translation></message>
<message><source>Polygons to start from. Their linework stays unless the evidence says otherwise.</source>
  <translation>作为起点的多边形。除非证据表明不同，否则保留其界线。</translation></message>
<message><source>Polygons to summarise</source>
  <translation>要汇总的多边形</translation></message>
<message><source>Polygons: {count}. Under {area} but kept for a sample: {kept}.</source>
  <translation>多边形：{count} 个。小于 {area} 但因含样本而保留的：{kept} 个。</translation></message>
<message><source>Potential field</source>
  <translation>位场</translation></message>
<message><source>Precision</source>
  <translation>精确率</translation></message>
<message><source>Predict a class map</source>
  <translation>预测类别图</translation></message>
<message><source>Predict a composition</source>
  <translation>预测成分</translation></message>
<message><source>Predict a map of values</source>
  <translation>预测数值图</translation></message>
<message><source>Predicted</source>
  <translation>预测</translation></message>
<message><source>Predicted bedrock and cover</source>
  <translation>基岩与覆盖层预测图</translation></message>
<message><source>Predicted classes of {field}</source>
  <translation>{field} 预测分级图</translation></message>
<message><source>Predicted geological map</source>
  <translation>预测地质图</translation></message>
<message><source>Predicted map of “{field}”</source>
  <translation>“{field}”预测图</translation></message>
<message><source>Prediction</source>
  <translation>预测图</translation></message>
<message><source>Prediction-rate curve</source>
  <translation>预测率曲线</translation></message>
<message><source>Predictor</source>
  <translation>预测变量</translation></message>
<message><source>Predictor fields</source>
  <translation>预测字段</translation></message>
<message><source>Predictor number</source>
  <translation>预测变量序号</translation></message>
<message><source>Predictors</source>
  <translation>预测变量</translation></message>
<message><source>Predictors that are directions, such as aspect. Each is replaced by its sine and its cosine.</source>
  <translation>表示方向的预测变量（如坡向）。每个变量由其正弦和余弦代替。</translation></message>
<message><source>Predictors that are elevations. Each adds slope, northness, eastness, curvature and relief.</source>
  <translation>表示高程的预测变量。每个都会添加坡度、北向度、东向度、曲率和起伏。</translation></message>
<message><source>Predictors that are magnetic or gravity fields. Each adds gradients, curvature and texture.</source>
  <translation>表示磁场或重力场的预测变量。每个都会添加梯度、曲率和纹理。</translation></message>
<message><source>Predictors that are measurements, although their files have a colour table or class names.</source>
  <translation>虽然文件带有颜色表或类别名称，但实为实测值的预测变量。</translation></message>
<message><source>Predictors whose values are codes, such as land cover, by band description or else file name.</source>
  <translation>取值为代码的预测变量（如土地覆盖），以波段描述指定，无描述时用文件名。</translation></message>
<message><source>Predictors, or whole files, of radiometrics or imagery. Each pair adds its ratio.</source>
  <translation>放射性或影像的预测变量或整个文件。每一对都会添加其比值。</translation></message>
<message><source>Predictors: {count}. Grid: {columns:,} × {rows:,} cells of {width:.4g} × {height:.4g} m.</source>
  <translation>预测变量：{count} 个。网格：{columns:,} × {rows:,} 个像元，像元大小 {width:.4g} × {height:.4g} 米。</translation></message>
<message><source>Previous change</source>
  <translation>上一处变化</translation></message>
<message><source>Previous run</source>
  <translation>先前的运行</translation></message>
<message><source>Principal component scores of “{name}” before and after conditioning</source>
  <translation>条件化前后“{name}”的主成分得分</translation></message>
<message><source>Probabilities</source>
  <translation>概率</translation></message>
<message><source>Probabilities from {count} realisations.</source>
  <translation>{count} 次实现中的概率。</translation></message>
<message><source>Probability of the class shown</source>
  <translation>所示类别的概率</translation></message>
<message><source>Probability of the predicted class</source>
  <translation>预测类别的概率</translation></message>
<message><source>Probability of the texture class</source>
  <translation>质地类别的概率</translation></message>
<message><source>Probable</source>
  <translation>很可能</translation></message>
<message><source>Probably not one body</source>
  <translation>可能不是同一地质体</translation></message>
<message><source>Probably one body</source>
  <translation>可能是同一地质体</translation></message>
<message><source>Projection distance (m)</source>
  <translation>投影距离（m）</translation></message>
<message><source>Prospectivity</source>
  <translation>成矿远景</translation></message>
<message><source>Prospectivity for {layer}</source>
  <translation>{layer} 的成矿远景</translation></message>
<message><source>Prospectivity needs at least two occurrences where the predictors have data, and {layer} has {count} of {total}. Add occurrences, or map a larger area.</source>
  <translation>成矿远景预测至少需要两个位于预测变量有数据处的矿点，而 {layer} 的 {total} 个中只有 {count} 个。请增加矿点或扩大制图范围。</translation></message>
<message><source>Prospectivity, with the occurrences and the ranks of the top targets</source>
  <translation>成矿远景图，附矿点及主要靶区的名次</translation></message>
<message><source>Proximity to known occurrences</source>
  <translation>邻近已知矿点</translation></message>
<message><source>Python packages are missing or broken: {names}. The Exact Forest panel can install them.</source>
  <translation>Python 包缺失或已损坏：{names}。可在 Exact Forest 面板中安装。</translation></message>
<message><source>QGIS cannot read some letters of “{layer}”. Set the encoding in the layer's properties.</source>
  <translation>QGIS 无法读取“{layer}”中的部分字符。请在图层属性中设置编码。</translation></message>
<message><source>QGIS could read only {count:,} of the {total:,} features of “{layer}”. Check that its file is there and complete, and reload the layer.</source>
  <translation>QGIS 只能读取“{layer}”的 {total:,} 个要素中的 {count:,} 个。请检查其文件是否存在且完整，然后重新加载图层。</translation></message>
<message><source>Quadratic programs on their signed distances gave {realisations} exact maps.</source>
  <translation>对其符号距离求解二次规划，得到 {realisations} 幅精确图。</translation></message>
<message><source>Quantiles</source>
  <translation>分位数</translation></message>
<message><source>RMSE</source>
  <translation>均方根误差</translation></message>
<message><source>Radiometrics, imagery</source>
  <translation>放射性、影像</translation></message>
<message><source>Radius</source>
  <translation>半径</translation></message>
<message><source>Rand index</source>
  <translation>兰德指数</translation></message>
<message><source>Random ranking</source>
  <translation>随机排序</translation></message>
<message><source>Random seed</source>
  <translation>随机种子</translation></message>
<message><source>Rank</source>
  <translation>排名</translation></message>
<message><source>Ranks the area by its likeness to known occurrences, as a percentile. It needs no barren sites, and is tested on whole districts that it held out. “Draw polygons and contacts” then outlines ranked targets.</source>
  <translation>按与已知矿点的相似程度对全区排序，以百分位表示。无需无矿点，并用整体留出的矿集区检验。随后可用“绘制多边形和界线”圈定并排序靶区。</translation></message>
<message><source>Ranks well-spread points where an observation would improve the map most, or settle whether a cut-off is exceeded. Given a start and a distance, it plans a round trip through them.</source>
  <translation>对分布均匀的点排序，在这些点观测最能改进地图，或查明是否超过边界值。给定起点和距离时，规划一条经过这些点的往返路线。</translation></message>
<message><source>Raster calculator expression</source>
  <translation>栅格计算器表达式</translation></message>
<message><source>Rasters in any format, grid and CRS. Every band is a predictor.</source>
  <translation>任意格式、网格和坐标参照系的栅格。每个波段是一个预测变量。</translation></message>
<message><source>Ratios</source>
  <translation>比值</translation></message>
<message><source>Ratios need from 2 to {limit} bands of one file, or as many files of one band, not: {names}.</source>
  <translation>比值需要同一文件的 2 至 {limit} 个波段，或同样数量的单波段文件，而不是：{names}。</translation></message>
<message><source>Read as one mosaic, {name}: {tiles}.</source>
  <translation>已作为一幅镶嵌图 {name} 读取：{tiles}。</translation></message>
<message><source>Reading the inputs</source>
  <translation>正在读取输入</translation></message>
<message><source>Reading the inputs…</source>
  <translation>正在读取输入…</translation></message>
<message><source>Reading the map</source>
  <translation>正在读取图件</translation></message>
<message><source>Reading the samples</source>
  <translation>正在读取样本</translation></message>
<message><source>Readings in {layer} with a direction and a dip of 0, which are taken as horizontal: {count}. If 0 means not measured, leave the dip blank.</source>
  <translation>{layer} 中有方向且倾角为 0、按水平处理的产状：{count} 个。若 0 表示未测量，请将倾角留空。</translation></message>
<message><source>Reads the predictors and samples as a run would, and lists the grid, the classes and any problems.</source>
  <translation>按实际运行的方式读取预测变量和样本，列出网格、类别和发现的问题。</translation></message>
<message><source>Realisations</source>
  <translation>实现</translation></message>
<message><source>Realisations and ranges</source>
  <translation>实现与区间</translation></message>
<message><source>Recall</source>
  <translation>召回率</translation></message>
<message><source>Recall is how often a sample of the class is recognised; precision is how often a prediction of the class is right. A class needs {count} separate observations to be tested.</source>
  <translation>召回率是该类样本被识别出的比例；精确率是预测为该类时正确的比例。一个类别需要 {count} 个独立观测才能检验。</translation></message>
<message><source>Redo</source>
  <translation>重做</translation></message>
<message><source>Reduce only the uncertainty about the contact between these two classes.</source>
  <translation>只查明这两个类别的接触位置。</translation></message>
<message><source>Reduce only the uncertainty about the extent of this class.</source>
  <translation>只查明该类别的分布。</translation></message>
<message><source>Reduce only the uncertainty inside these polygons. The route may leave them.</source>
  <translation>只查明这些多边形内的区域。路线可以超出其范围。</translation></message>
<message><source>Reference grid</source>
  <translation>参考网格</translation></message>
<message><source>References</source>
  <translation>参考文献</translation></message>
<message><source>Regression-kriging of indicators: multinomial logistic regression, with each class's residual kriged from the {count} nearest samples under a fitted variogram.</source>
  <translation>指示变量回归克里金：多项逻辑回归，各类别的残差按拟合的变异函数由最近的 {count} 个样本进行克里金插值。</translation></message>
<message><source>Reject</source>
  <translation>拒绝</translation></message>
<message><source>Reliability</source>
  <translation>可靠性</translation></message>
<message><source>Reliability diagram: calibrated probabilities lie on the dashed line</source>
  <translation>可靠性图：校准良好的概率落在虚线上</translation></message>
<message><source>Relief from {name}, lit from the north-west.</source>
  <translation>地形取自 {name}，光源在西北。</translation></message>
<message><source>Remove this run from the project, and move {directory} with all that it holds to the trash?</source>
  <translation>从工程中移除此次运行，并将 {directory} 及其全部内容移至回收站？</translation></message>
<message><source>Repair</source>
  <translation>修复</translation></message>
<message><source>Repeated collars disagree</source>
  <translation>重复的孔口不一致</translation></message>
<message><source>Repeats another interval</source>
  <translation>与另一层段重复</translation></message>
<message><source>Replace earlier results, once the new ones are complete.</source>
  <translation>新结果完成后替换先前的结果。</translation></message>
<message><source>Report</source>
  <translation>报告</translation></message>
<message><source>Restore the old unit, except at the stations.</source>
  <translation>恢复旧单元，观测点处除外。</translation></message>
<message><source>Reversed or missing depths</source>
  <translation>深度颠倒或缺失</translation></message>
<message><source>Revisions</source>
  <translation>修订</translation></message>
<message><source>Ridge logistic regression</source>
  <translation>岭逻辑回归</translation></message>
<message><source>Right</source>
  <translation>右侧</translation></message>
<message><source>Rise in the held-out Brier score</source>
  <translation>留出样本 Brier 评分的增量</translation></message>
<message><source>Rise in the held-out Brier score of a plain forest</source>
  <translation>普通森林在留出样本上 Brier 评分的增量</translation></message>
<message><source>Rise in the held-out RMSE</source>
  <translation>留出样本 RMSE 的增量</translation></message>
<message><source>Rise in the held-out squared error</source>
  <translation>留出样本平方误差的增量</translation></message>
<message><source>Roads</source>
  <translation>道路</translation></message>
<message><source>Roads or tracks that every stop must lie near.</source>
  <translation>每个观测点都须靠近的道路或小路。</translation></message>
<message><source>Role</source>
  <translation>作用</translation></message>
<message><source>Role field</source>
  <translation>作用字段</translation></message>
<message><source>Roles of soft data</source>
  <translation>软数据的作用值</translation></message>
<message><source>Roles of the layers</source>
  <translation>各图层的作用</translation></message>
<message><source>Route</source>
  <translation>路线</translation></message>
<message><source>Row {row} of {table} contradicts an earlier row for “{value}”. Keep one of them.</source>
  <translation>{table} 第 {row} 行与前面“{value}”的行矛盾。请只保留一行。</translation></message>
<message><source>Row {row} of {table} has no name, and is not used.</source>
  <translation>{table} 的第 {row} 行没有名称，未被使用。</translation></message>
<message><source>Row {row} of {table} has the colour “{value}”. Write it like #e8b84a.</source>
  <translation>{table} 第 {row} 行的颜色为“{value}”。请按 #e8b84a 的形式填写。</translation></message>
<message><source>Row {row} of {table} has the role “{value}”. Write binding, training or ignored.</source>
  <translation>{table} 第 {row} 行的作用为“{value}”。请填写 binding、training 或 ignored。</translation></message>
<message><source>Row {row} of {table} has “{value}” under cover. Write yes or no.</source>
  <translation>{table} 第 {row} 行的 cover 为“{value}”。请写 yes 或 no。</translation></message>
<message><source>Rules</source>
  <translation>规则</translation></message>
<message><source>Rules of up to three conditions</source>
  <translation>至多含三个条件的规则</translation></message>
<message><source>Run</source>
  <translation>运行</translation></message>
<message><source>Run afresh</source>
  <translation>重新运行</translation></message>
<message><source>Run folder</source>
  <translation>运行文件夹</translation></message>
<message><source>Run {number} ({field})</source>
  <translation>第 {number} 次运行（{field}）</translation></message>
<message><source>Run {number} ({field}), revised</source>
  <translation>运行 {number}（{field}），已修订</translation></message>
<message><source>Runner-up class</source>
  <translation>次可能类别</translation></message>
<message><source>Sample drill holes</source>
  <translation>从钻孔取样</translation></message>
<message><source>Sample lines</source>
  <translation>样本线</translation></message>
<message><source>Sample polygons</source>
  <translation>样本多边形</translation></message>
<message><source>Sampled</source>
  <translation>已取样</translation></message>
<message><source>Sampled below unlogged ground</source>
  <translation>在未编录段之下取样</translation></message>
<message><source>Sampler</source>
  <translation>抽样方式</translation></message>
<message><source>Samples</source>
  <translation>样本</translation></message>
<message><source>Samples beyond the extent have changed the modelled area, so this is a full fit.</source>
  <translation>范围之外的样本改变了建模区域，因此进行完整拟合。</translation></message>
<message><source>Samples beyond the extent or the mask also inform the map.</source>
  <translation>范围或掩膜之外的样本也参与建模。</translation></message>
<message><source>Samples of these classes only train the model, so the map may contradict them.</source>
  <translation>这些类别的样本仅用于训练模型，因此成图可能与之不符。</translation></message>
<message><source>Samples overruled by another class at the same position, as in a drill hole: {count}. Keep only the depth that you want to map.</source>
  <translation>被同一位置（如钻孔）的其他类别否决的样本：{count} 个。请只保留要成图的深度。</translation></message>
<message><source>Samples overruled by another class in their cell: {count}. A cell size of {size:g} would separate most of them.</source>
  <translation>被同一像元内其他类别否决的样本：{count} 个。像元大小取 {size:g} 可分开其中大多数。</translation></message>
<message><source>Samples per rule</source>
  <translation>每条规则的样本数</translation></message>
<message><source>Samples that share a value, such as a drill hole's name, are held out together when scoring.</source>
  <translation>取值相同（如同一钻孔名）的样本在评分时一同留出。</translation></message>
<message><source>Samples used as soft data: {count:,}.</source>
  <translation>用作软数据的样本：{count:,} 个。</translation></message>
<message><source>Samples whose parts miss {total:g} by more than {tolerance:.0%}: {count:,}. Only their proportions are used. The field “value” of the results' samples has each sum.</source>
  <translation>各组分之和与 {total:g} 相差超过 {tolerance:.0%} 的样本：{count:,}。仅使用其比例。结果样本的“value”字段给出各自的总和。</translation></message>
<message><source>Samples with an uncertain class: {count:,}.</source>
  <translation>类别不确定的样本：{count:,}。</translation></message>
<message><source>Sampling the holes</source>
  <translation>正在从钻孔取样</translation></message>
<message><source>Save map</source>
  <translation>保存地图</translation></message>
<message><source>Save the class table…</source>
  <translation>保存类别表…</translation></message>
<message><source>Scale</source>
  <translation>比例尺</translation></message>
<message><source>Scale, such as 50000 for 1:50 000</source>
  <translation>比例尺，如 50000 表示 1:50 000</translation></message>
<message><source>Score on this layer instead of on folds. It needs the same field as the samples.</source>
  <translation>在此图层上评分而不分折。它需要与样本相同的字段。</translation></message>
<message><source>Scored on “{target}” against the rest, so not comparable with the others.</source>
  <translation>按“{target}”对其余各类评分，因此不能与其他方法比较。</translation></message>
<message><source>Scores</source>
  <translation>评分</translation></message>
<message><source>Scores any set of methods on the same held-out samples, beside what guessing the commonest class and copying the nearest sample would score. Every method is fitted afresh in each fold.</source>
  <translation>在相同的留出样本上为任意一组方法评分，并列出总猜最常见类别和照搬最近样本的得分。每种方法在每一折都重新拟合。</translation></message>
<message><source>Scores by class</source>
  <translation>各类别评分</translation></message>
<message><source>Scores methods for a measurement on the same held-out samples: RMSE, R² and the coverage of their intervals.</source>
  <translation>在相同的留出样本上为各数值预测方法评分：均方根误差、R² 和区间覆盖率。</translation></message>
<message><source>Section</source>
  <translation>剖面</translation></message>
<message><source>Section {label}–{label}′</source>
  <translation>剖面 {label}–{label}′</translation></message>
<message><source>Section {label}–{label}′: {length:,.0f} m long, down to an elevation of {base:,.0f} m. Dips and holes are projected from up to {offset:,.0f} m.</source>
  <translation>剖面 {label}–{label}′：长 {length:,.0f} m，底部高程 {base:,.0f} m。投影了 {offset:,.0f} m 以内的产状和钻孔。</translation></message>
<message><source>Select</source>
  <translation>选中</translation></message>
<message><source>Select these samples on the map</source>
  <translation>在地图上选中这些样本</translation></message>
<message><source>Selected features only</source>
  <translation>仅选中的要素</translation></message>
<message><source>Selected only</source>
  <translation>仅所选要素</translation></message>
<message><source>Semivariance</source>
  <translation>半方差</translation></message>
<message><source>Separate the numbers with spaces.</source>
  <translation>数字之间请用空格分隔。</translation></message>
<message><source>Separate them with semicolons.</source>
  <translation>请用英文分号分隔。</translation></message>
<message><source>Separator of alternatives</source>
  <translation>备选类别分隔符</translation></message>
<message><source>Series</source>
  <translation>层系</translation></message>
<message><source>Set either “Cut by quantiles” or “Cut at breaks”, not both.</source>
  <translation>“按分位数分级”与“按断点分级”只能设置一项。</translation></message>
<message><source>Set the role</source>
  <translation>设置作用</translation></message>
<message><source>Shaded relief</source>
  <translation>地形晕渲</translation></message>
<message><source>Shapes with the class field, or class. They edit the map near them, but never overrule a sample.</source>
  <translation>带有类别字段或 class 字段的图形。它们修改附近的地图，但从不推翻样本。</translation></message>
<message><source>Share</source>
  <translation>比例</translation></message>
<message><source>Share fields</source>
  <translation>比例字段</translation></message>
<message><source>Share of spatial trees</source>
  <translation>空间树的比例</translation></message>
<message><source>Share of the area, from the highest score down</source>
  <translation>面积占比（按得分从高到低）</translation></message>
<message><source>Share within the distance</source>
  <translation>该距离以内的比例</translation></message>
<message><source>Sheet</source>
  <translation>图幅</translation></message>
<message><source>Short-range share</source>
  <translation>短程比例</translation></message>
<message><source>Show an earlier run</source>
  <translation>显示较早的运行</translation></message>
<message><source>Show realisation</source>
  <translation>显示实现</translation></message>
<message><source>Signed distance to “{name}” in the first tree</source>
  <translation>第一棵树中到“{name}”的符号距离</translation></message>
<message><source>Sinistral fault</source>
  <translation>左行断层</translation></message>
<message><source>Sites that were tested and found barren. All other ground is unlabelled.</source>
  <translation>经验证无矿的地点。其余区域均视为未标记。</translation></message>
<message><source>Slivers with no sample, too narrow for a square of {width:,.0f} m, are no changes: {count:,}.</source>
  <translation>不含样本且容不下边长 {width:,.0f} m 正方形的狭长碎片不计为变化：{count:,} 个。</translation></message>
<message><source>Smaller too, with no neighbour to join: {count}.</source>
  <translation>同样偏小但无相邻图斑可并入的：{count} 个。</translation></message>
<message><source>Smoothing</source>
  <translation>平滑</translation></message>
<message><source>Smoothing boundaries</source>
  <translation>正在平滑界线</translation></message>
<message><source>Soft data</source>
  <translation>软数据</translation></message>
<message><source>Soil texture</source>
  <translation>土壤质地</translation></message>
<message><source>Some of the new samples are soft data, so this is a full fit.</source>
  <translation>部分新样本为软数据，因此进行完整拟合。</translation></message>
<message><source>Some of the samples lie beyond this sheet.</source>
  <translation>部分样本位于本图幅之外。</translation></message>
<message><source>Source</source>
  <translation>来源</translation></message>
<message><source>Sources</source>
  <translation>资料来源</translation></message>
<message><source>Spelt almost like units that you named: {names}. Name them too, or rename them.</source>
  <translation>与您指定的单元拼写几乎相同：{names}。请一并指定，或将其改名。</translation></message>
<message><source>Split only at the edges of bins: of equal width, of equal frequency, or found from the classes (MDLP).</source>
  <translation>只在分箱边界处分裂：等宽、等频，或由类别确定（MDLP）。</translation></message>
<message><source>Standard deviation</source>
  <translation>标准差</translation></message>
<message><source>Standard error</source>
  <translation>标准误差</translation></message>
<message><source>Standard error of the percentile</source>
  <translation>百分位的标准误差</translation></message>
<message><source>Start</source>
  <translation>起点</translation></message>
<message><source>Starting…</source>
  <translation>正在启动…</translation></message>
<message><source>Station</source>
  <translation>观测点</translation></message>
<message><source>Statistics</source>
  <translation>统计表</translation></message>
<message><source>Status</source>
  <translation>状态</translation></message>
<message><source>Stops</source>
  <translation>观测点数</translation></message>
<message><source>Stops in cover</source>
  <translation>终孔于覆盖层</translation></message>
<message><source>Straight line</source>
  <translation>直线</translation></message>
<message><source>Stratigraphic column</source>
  <translation>地层柱</translation></message>
<message><source>Strike</source>
  <translation>走向</translation></message>
<message><source>Strike field</source>
  <translation>走向字段</translation></message>
<message><source>Strike rule</source>
  <translation>走向规则</translation></message>
<message><source>Such as 0 for not analysed. -999, -9999 and the like are recognised automatically.</source>
  <translation>例如用 0 表示未分析。-999、-9999 等无需指定。</translation></message>
<message><source>Such as traverses, outcrops or an old map.</source>
  <translation>如路线、露头或旧图。</translation></message>
<message><source>Suggest the next stops</source>
  <translation>建议下一批观测点</translation></message>
<message><source>Suggested stop</source>
  <translation>建议观测点</translation></message>
<message><source>Suggested stops: {count}.</source>
  <translation>建议观测点：{count} 个。</translation></message>
<message><source>Summarise</source>
  <translation>汇总</translation></message>
<message><source>Summarise a polygon that you draw on the map.</source>
  <translation>汇总在图上绘制的多边形。</translation></message>
<message><source>Summarise the realisations</source>
  <translation>汇总各次实现</translation></message>
<message><source>Summarised polygons</source>
  <translation>已汇总的多边形</translation></message>
<message><source>Summarising the realisations</source>
  <translation>正在汇总各次实现</translation></message>
<message><source>Summary</source>
  <translation>摘要</translation></message>
<message><source>Survey depth column</source>
  <translation>测斜深度列</translation></message>
<message><source>Surveys</source>
  <translation>测斜</translation></message>
<message><source>Swap the sides</source>
  <translation>交换两侧</translation></message>
<message><source>Symbols</source>
  <translation>符号</translation></message>
<message><source>THEN</source>
  <translation>则</translation></message>
<message><source>Take</source>
  <translation>提取内容</translation></message>
<message><source>Take a frame of zeros, and positive values such as 9999, for measurements and not for undeclared fill.</source>
  <translation>将零值边框和 9999 等正值视为实测值，而非未声明的填充值。</translation></message>
<message><source>Take in</source>
  <translation>纳入</translation></message>
<message><source>Take the selected units out of the column</source>
  <translation>将所选单元移出地层柱</translation></message>
<message><source>Taken for bedrock: {units}.</source>
  <translation>视为基岩：{units}。</translation></message>
<message><source>Taken for fill, although not declared as NoData: {values} in {layers}. About {cells:,} cells are mapped from the other predictors, and {excluded:,} that have no other are left out. To keep zeros and positive values, set “Keep flat edges”.</source>
  <translation>{layers} 中的 {values} 虽未声明为无数据，但已按填充值处理。约 {cells:,} 个像元用其他预测变量成图，另有 {excluded:,} 个像元因没有其他预测变量而略去。若要保留零值和正值，请启用“保留平坦边缘”。</translation></message>
<message><source>Taken for unlogged ground: {units}.</source>
  <translation>视为未编录段：{units}。</translation></message>
<message><source>Taken to mean no class: {names}.</source>
  <translation>视为无类别：{names}。</translation></message>
<message><source>Target</source>
  <translation>靶区</translation></message>
<message><source>Target class</source>
  <translation>目标类别</translation></message>
<message><source>Targets</source>
  <translation>靶区</translation></message>
<message><source>Targets above {cutoff} with a probability of at least {chance:.0%}: {count}, on {area}.</source>
  <translation>高于 {cutoff} 且概率不低于 {chance:.0%} 的靶区：{count} 个，共 {area}。</translation></message>
<message><source>Targets are ranked by their expected area above the cut-off. For P10, P50 and P90, make the map with “Write the realisations” (--realisation-bands).</source>
  <translation>靶区按高于边界值的期望面积排序。如需 P10、P50 和 P90，请在制图时启用“输出各次实现”（--realisation-bands）。</translation></message>
<message><source>Targets from percentile {percentile:g}, at least {distance:,.0f} m from a known occurrence: {count}, on {area}.</source>
  <translation>百分位不低于 {percentile:g} 且距已知矿点至少 {distance:,.0f} m 的靶区：{count} 个，共 {area}。</translation></message>
<message><source>Terrain</source>
  <translation>地形</translation></message>
<message><source>Test cells that also hold a training sample, and are not scored: {count}.</source>
  <translation>同时含有训练样本而不参与评分的检验像元：{count} 个。</translation></message>
<message><source>Test samples</source>
  <translation>检验样本</translation></message>
<message><source>Test samples take the place of folds. Leave the fold options unset.</source>
  <translation>检验样本将代替分折。请不要设置分折选项。</translation></message>
<message><source>Tested samples</source>
  <translation>受检样本</translation></message>
<message><source>Testing {method}</source>
  <translation>正在检验 {method}</translation></message>
<message><source>Text encoding</source>
  <translation>文本编码</translation></message>
<message><source>That rock can be a boulder or bedrock. Set “Top of bedrock” to sample these holes.</source>
  <translation>该岩石可能是孤石，也可能是基岩。请设置“基岩顶面”以对这些钻孔取样。</translation></message>
<message><source>The 80% interval holds {share:.1%} of the samples.</source>
  <translation>80% 区间包含 {share:.1%} 的样本。</translation></message>
<message><source>The Dask cluster at {address} failed: {reason}. Check that it runs, and that its workers have Exact Forest and the rasters.</source>
  <translation>位于 {address} 的 Dask 集群出错：{reason}。请确认集群在运行，且各工作节点都有 Exact Forest 和这些栅格。</translation></message>
<message><source>The Python of QGIS has no pip. Install it with your system's package manager (on Debian and Ubuntu: sudo apt install python3-pip), and click Install again.</source>
  <translation>QGIS 的 Python 没有 pip。请用系统的包管理器安装（Debian 和 Ubuntu：sudo apt install python3-pip），然后再次点击“安装”。</translation></message>
<message><source>The Python of QGIS was not found. Follow the manual steps.</source>
  <translation>找不到 QGIS 的 Python。请按手动步骤安装。</translation></message>
<message><source>The Python package {name} is missing or broken: {reason}. Install it with pip or conda, or in QGIS from the Exact Forest panel.</source>
  <translation>Python 包 {name} 缺失或已损坏：{reason}。请用 pip 或 conda 安装，或在 QGIS 中通过 Exact Forest 面板安装。</translation></message>
<message><source>The accuracy could not be estimated: {reason}</source>
  <translation>无法估计准确率：{reason}</translation></message>
<message><source>The accuracy was not estimated.</source>
  <translation>未估计准确率。</translation></message>
<message><source>The address of a Dask cluster that maps the tiles. Its workers need this package and the rasters.</source>
  <translation>用于分块成图的 Dask 集群地址。其工作节点需要本软件包和这些栅格。</translation></message>
<message><source>The address of a Dask scheduler cannot hold a password or token. Give tcp://HOST:PORT.</source>
  <translation>Dask 调度器的地址不能包含密码或令牌。请使用 tcp://HOST:PORT。</translation></message>
<message><source>The angles of {name} are taken for radians.</source>
  <translation>{name} 的角度按弧度处理。</translation></message>
<message><source>The bedrock beneath the stippled cover is predicted without the samples of cover.</source>
  <translation>点纹覆盖层之下的基岩在预测时未使用覆盖层样本。</translation></message>
<message><source>The changes are too many to draw, so those under {area} have no polygon.</source>
  <translation>变化过多，无法全部绘出，因此小于 {area} 的变化没有多边形。</translation></message>
<message><source>The class map; by default in the run folder.</source>
  <translation>类别图，默认存于运行文件夹。</translation></message>
<message><source>The class or value field of each further layer, in order; by default named like the first layer's.</source>
  <translation>依次给出各其他图层的类别或数值字段，默认与第一个图层的字段同名。</translation></message>
<message><source>The class to tell from all others, such as ore. Of two classes, by default the rarer.</source>
  <translation>要与其余各类区分的类别，如含矿。只有两类时默认取较少的一类。</translation></message>
<message><source>The classes are cut differently, so this is a full fit that replaces the earlier ones.</source>
  <translation>类别的分段方式已改变，因此进行完整拟合，并取代先前的类别。</translation></message>
<message><source>The cluster has no workers left. Waiting {seconds} seconds for one.</source>
  <translation>集群已没有可用的工作节点。将等待 {seconds} 秒。</translation></message>
<message><source>The datatype line in {name} is not understood. In a text editor, delete any spaces at its end.</source>
  <translation>无法识别 {name} 中的 datatype 行。请用文本编辑器删除行末的空格。</translation></message>
<message><source>The default, exact, honours every sample and needs no tuning.</source>
  <translation>默认的 exact 与每个样本一致，且无需调参。</translation></message>
<message><source>The discriminant separates under 80% of its own training samples: do not rely on it.</source>
  <translation>判别函数的回判正确率低于 80%，不宜采信。</translation></message>
<message><source>The drawing</source>
  <translation>所绘图形</translation></message>
<message><source>The earlier model lacks the class {names}, so this is a full fit.</source>
  <translation>先前的模型不包含类别 {names}，因此进行完整拟合。</translation></message>
<message><source>The earlier run has no layer {name} under “{option}” to drop. It has: {names}.</source>
  <translation>先前的运行在“{option}”中没有可舍弃的图层 {name}。它有：{names}。</translation></message>
<message><source>The earlier run has “{option}”, which {method} cannot use. Change the method, or enter {key} under “Drop”.</source>
  <translation>先前的运行含有“{option}”，而 {method} 无法使用它。请更换方法，或在“不继承”中填入 {key}。</translation></message>
<message><source>The earlier run used {name} under “{option}”, and it cannot be found. Give it again, or enter {key} under “Drop”.</source>
  <translation>先前的运行在“{option}”中使用了 {name}，现在找不到它。请重新给出，或在“不继承”中填入 {key}。</translation></message>
<message><source>The earlier run's {name} cannot be found, so the layers given under “{option}” replace it.</source>
  <translation>找不到先前运行的 {name}，因此由“{option}”中给出的图层取代。</translation></message>
<message><source>The edit lies outside the mapped area. Draw on the map, and in the map's CRS.</source>
  <translation>该编辑位于制图区域之外。请在地图上、按地图的坐标参照系绘制。</translation></message>
<message><source>The estimate is the proportion of the map expected to show the right class, ± one standard error. It is the cross-validated accuracy, adjusted for the model's confidence over the whole map. The figures below all come from the held-out samples, so compare them with each other.</source>
  <translation>该估计值是图中预计类别正确的比例，± 一个标准误差。它是交叉验证准确率，并按模型在全图上的置信度作了调整。下列数字均来自留出样本，请将它们相互比较。</translation></message>
<message><source>The evidence has changed since the run in {folder}. Update the run to edit it.</source>
  <translation>自 {folder} 中的运行以来证据已改变。请先更新该运行再编辑。</translation></message>
<message><source>The extent is empty: {extent}. Give west, south, east and north, in that order.</source>
  <translation>范围为空：{extent}。请依次给出西、南、东、北。</translation></message>
<message><source>The fewest samples in a leaf; by default 1 in spatial trees and 3 in the others.</source>
  <translation>叶节点的最少样本数；默认空间树为 1，其余为 3。</translation></message>
<message><source>The field that holds each interval's unit or grade.</source>
  <translation>存放各层段单元或品位的字段。</translation></message>
<message><source>The field that holds each sample's class.</source>
  <translation>记录各样本类别的字段。</translation></message>
<message><source>The field that holds the measurement.</source>
  <translation>记录测量值的字段。</translation></message>
<message><source>The field that names each polygon's unit.</source>
  <translation>记录各多边形单元名称的字段。</translation></message>
<message><source>The field that tells bedding from other structures, or none if every reading is bedding.</source>
  <translation>区分层理与其他构造的字段；若所有测量值都是层理，则填 none。</translation></message>
<message><source>The field that tells faults from other lines, or none if every line is a fault.</source>
  <translation>区分断层与其他线的字段；若所有线都是断层，则填 none。</translation></message>
<message><source>The fields are sand, silt and clay, in that order. Needed only if their names do not say so.</source>
  <translation>各字段依次为砂粒、粉粒和黏粒。仅在字段名未表明时需要。</translation></message>
<message><source>The fields to learn from.</source>
  <translation>用于学习的字段。</translation></message>
<message><source>The first area lacks these classes: {names}.</source>
  <translation>原区域没有这些类别：{names}。</translation></message>
<message><source>The first unit that is not cover, or the first below all cover. With auto, an ambiguous hole gives no sample.</source>
  <translation>第一个非覆盖层单元，或所有覆盖层之下的第一个单元。选 auto 时，有疑问则不取样。</translation></message>
<message><source>The folder of an earlier prediction.</source>
  <translation>先前某次预测的文件夹。</translation></message>
<message><source>The forest is conditioned to honour all hard data, after Fouedjio (2021).</source>
  <translation>森林经条件化后与全部硬数据一致，据 Fouedjio（2021）。</translation></message>
<message><source>The geometries of {layer} are in several CRSs: {codes}. Save them in one.</source>
  <translation>{layer} 的几何使用了多个坐标参照系：{codes}。请统一后保存。</translation></message>
<message><source>The global method: every sample counts, the less the more it differs.</source>
  <translation>全局法：每个样本都参与，差异越大权重越小。</translation></message>
<message><source>The grid has {columns} × {rows} cells of {width} × {height} m, of which {samples} are sampled. The predictors are: {predictors}.</source>
  <translation>网格有 {columns} × {rows} 个像元，像元大小 {width} × {height} 米，其中 {samples} 个有样本。预测变量为：{predictors}。</translation></message>
<message><source>The heading of the holes' names: one for all tables, or one for each in order.</source>
  <translation>钻孔名称的列名：所有表共用一个，或按顺序每表一个。</translation></message>
<message><source>The heights of {name} could be metres or feet, which give different slopes. Set “Height unit”.</source>
  <translation>{name} 的高程可能是米或英尺，二者得出的坡度不同。请设置“高程单位”。</translation></message>
<message><source>The held-out RMSE is {rmse:.3g}, against {mean_value_rmse:.3g} for guessing the mean.</source>
  <translation>留出样本的均方根误差为 {rmse:.3g}，而直接取平均值时为 {mean_value_rmse:.3g}。</translation></message>
<message><source>The installation failed. Check the connection, or follow the manual steps. pip said: {cause}</source>
  <translation>安装失败。请检查网络连接，或按手动步骤安装。pip 提示：{cause}</translation></message>
<message><source>The largest change is from “{old}” to “{new}”.</source>
  <translation>最大的变化是由“{old}”变为“{new}”。</translation></message>
<message><source>The last edit changed the unit of {area}.</source>
  <translation>上次编辑改变了 {area} 的单元。</translation></message>
<message><source>The layer {name} of {path} has been edited since it was written, so it is not replaced. Choose another file, or rename or delete the layer.</source>
  <translation>{path} 的图层 {name} 在写入后已被编辑，因此不会被替换。请选择其他文件，或重命名、删除该图层。</translation></message>
<message><source>The least and the greatest possible value, such as 0 and 100 for a percentage. No map leaves them.</source>
  <translation>可能的最小值和最大值，例如百分比为 0 和 100。任何图都不会超出该范围。</translation></message>
<message><source>The legend and the notes do not fit on {paper}. Choose larger paper, or shorten the texts.</source>
  <translation>{paper} 纸容纳不下图例和说明。请选择更大的纸张或缩短文字。</translation></message>
<message><source>The line of section does not cross the map. Check its position and its CRS.</source>
  <translation>剖面线未穿过地图。请检查其位置和坐标参照系。</translation></message>
<message><source>The log-ratio of each part against the rest is mapped by kriging and a forest, and conditioned on the samples. The parts' errors are drawn together, and every draw is rescaled to the total.</source>
  <translation>用克里金和森林绘制每个组分与其余组分的对数比，并以样本为条件。各组分的误差联合抽取，每次抽取都缩放至总量。</translation></message>
<message><source>The logarithm of the value was modelled.</source>
  <translation>建模对象为数值的对数。</translation></message>
<message><source>The longest round trip from the start, in metres.</source>
  <translation>从起点出发的往返路线的最大长度，单位为米。</translation></message>
<message><source>The map cannot take in a gap, a polygon without a class, or a field other than “class”.</source>
  <translation>地图无法纳入空隙、没有类别的多边形或“class”以外的字段。</translation></message>
<message><source>The map ends with {layers}, and {samples:,} samples lie beyond. Set “Fill gaps” to map as far as the other predictors reach.</source>
  <translation>地图范围止于 {layers}，有 {samples:,} 个样本在范围之外。启用“填补空缺”可成图至其他预测变量覆盖的范围。</translation></message>
<message><source>The map has been edited by hand. The estimated accuracy is that of the unedited map.</source>
  <translation>本图经过人工编辑。估计的准确率针对未经编辑的地图。</translation></message>
<message><source>The map has changed, so “{layer}” is hidden. Click Polygons to draw it again.</source>
  <translation>地图已改变，因此“{layer}”已隐藏。点击“多边形”可重新绘制。</translation></message>
<message><source>The map has no CRS, so a GPS receiver cannot place the stops. Write a GeoPackage.</source>
  <translation>图件没有坐标参照系，GPS 接收机无法定位观测点。请输出为 GeoPackage。</translation></message>
<message><source>The map has no class “{name}”. Choose from: {names}.</source>
  <translation>地图中没有类别“{name}”。请从以下选择：{names}。</translation></message>
<message><source>The map has no class “{name}”. Choose from: {names}. To add a class, make the map again with this shape among its painted units or samples.</source>
  <translation>地图中没有类别“{name}”。请从以下选择：{names}。若要添加类别，请将此图形加入涂绘单元或样本后重新制图。</translation></message>
<message><source>The map has {count} classes, and a sheet holds {limit}. Group them in a class table.</source>
  <translation>该图有 {count} 个类别，而一个图幅最多容纳 {limit} 个。请在类别表中将其归并。</translation></message>
<message><source>The map is no better than the distance to known occurrences.</source>
  <translation>此图并不优于按距已知矿点的距离排序。</translation></message>
<message><source>The map misses {count} cells of hard data, so it was discarded. This is a bug: please report it.</source>
  <translation>成图与 {count} 个硬数据像元不符，已被丢弃。这是程序缺陷，请反馈。</translation></message>
<message><source>The map shows no skill: all occurrences form one district, linked by steps of up to {district_distance:,.0f} m, so none can be held out to test it. Add occurrences elsewhere, or choose a smaller “District distance (m)”.</source>
  <translation>此图未显示预测能力：所有矿点以不超过 {district_distance:,.0f} m 的间距连成一个矿集区，无法留出矿点加以检验。请增加其他位置的矿点，或选择更小的“矿集区距离（米）”。</translation></message>
<message><source>The map shows no skill: it ranks held-out occurrences no better than a random ranking could.</source>
  <translation>此图未显示预测能力：对留出矿点的排序并不明显优于随机排序。</translation></message>
<message><source>The map was made with Exact Forest, by the method “{method}” with the seed {seed}.</source>
  <translation>本图由 Exact Forest 以“{method}”方法生成，随机种子为 {seed}。</translation></message>
<message><source>The map will have {columns:,} × {rows:,} cells of {size} m.</source>
  <translation>成图为 {columns:,} × {rows:,} 个像元，像元大小 {size} 米。</translation></message>
<message><source>The maps differ on {whole:.1%} of the ground compared. Large and confident differences, which are drawn: {count}, together {share:.1%} of the ground compared.</source>
  <translation>两图在对比面积的 {whole:.1%} 上不同。已绘出的面积大且可信的差异：{count} 处，合计占对比面积的 {share:.1%}。</translation></message>
<message><source>The maps show {shown} of the {count} sampled cells.</source>
  <translation>图中显示 {count} 个采样像元中的 {shown} 个。</translation></message>
<message><source>The margin by which conditioning honours hard data. A larger one gives an unexpected sample a larger patch.</source>
  <translation>条件化满足硬数据时的余量。余量越大，出乎预料的样本形成的图斑越大。</translation></message>
<message><source>The marks &lt; and &gt; in “{other}” are not used. If they are for “{field}”, call it {field}_flag.</source>
  <translation>未使用“{other}”中的 &lt; 和 &gt; 标记。若它们属于“{field}”，请将该列命名为 {field}_flag。</translation></message>
<message><source>The marks &lt; and &gt; in “{other}” are taken to give the detection limits of “{field}”.</source>
  <translation>“{other}”中的 &lt; 和 &gt; 被视为“{field}”的检出限标记。</translation></message>
<message><source>The maximum number of splits in one rule.</source>
  <translation>一条规则中的最大分裂次数。</translation></message>
<message><source>The memory ran out. Close other programs, or use fewer threads, predictors or trees.</source>
  <translation>内存不足。请关闭其他程序，或减少线程、预测变量或树的数量。</translation></message>
<message><source>The method {method} cannot keep the earlier run's edits. Enter edits under “Drop”.</source>
  <translation>方法 {method} 无法保留先前运行的编辑。请在“不继承”中输入 edits。</translation></message>
<message><source>The method {method} has no realisations. Choose another under “Advanced”.</source>
  <translation>方法 {method} 没有实现。请在“高级”中另选一种。</translation></message>
<message><source>The methods to compare on the same samples.</source>
  <translation>要在相同样本上比较的方法。</translation></message>
<message><source>The minimum number of samples in a leaf.</source>
  <translation>叶节点的最少样本数。</translation></message>
<message><source>The model shows no skill: on held-out samples it is not clearly better than guessing the commonest class.</source>
  <translation>模型未显示出预测能力：在留出样本上，它并不明显优于直接猜最常见的类别。</translation></message>
<message><source>The model shows no skill: on held-out samples it is not clearly better than guessing the mean.</source>
  <translation>模型未显示出预测能力：在留出样本上，它并不明显优于直接猜平均值。</translation></message>
<message><source>The model was fitted in another area.</source>
  <translation>模型是在另一区域拟合的。</translation></message>
<message><source>The nearest feature of {layer} lies {distance:,.0f} m from the map. Check its CRS.</source>
  <translation>{layer} 中最近的要素距地图 {distance:,.0f} 米。请检查其坐标参照系。</translation></message>
<message><source>The old map alone</source>
  <translation>仅用旧图</translation></message>
<message><source>The old map alone scores {accuracy:.0%}.</source>
  <translation>仅用旧图的得分为 {accuracy:.0%}。</translation></message>
<message><source>The old map seems drawn from these samples, so all figures were measured without it.</source>
  <translation>旧图似乎是根据这些样本绘制的，因此所有数字均在不使用旧图的情况下测得。</translation></message>
<message><source>The old map {layer} has {count:,} units, and the limit is {limit:,}. Choose another field.</source>
  <translation>旧图 {layer} 有 {count:,} 个单元，上限为 {limit:,}。请另选字段。</translation></message>
<message><source>The old map {layer} shows no unit in the area. Check its CRS and its unit field.</source>
  <translation>旧图 {layer} 在本区内没有任何单元。请检查其坐标参照系和单元字段。</translation></message>
<message><source>The old map's contacts avoid the samples, as if it was drawn from them. They cannot estimate its weight, so it gets a low one. If it holds other knowledge, set “{option}”.</source>
  <translation>旧图的界线避开了样本，似乎是根据这些样本绘制的。样本无法估计其权重，因此它只获得很小的权重。如果它还包含其他信息，请设置“{option}”。</translation></message>
<message><source>The old map's polygons disagree about these, which stay as they were: {names}.</source>
  <translation>旧图的多边形在这些项上不一致，保持不变：{names}。</translation></message>
<message><source>The old map, as the samples revise it, has a weight of {weight:.0%}.</source>
  <translation>经样本修订的旧图占 {weight:.0%} 的权重。</translation></message>
<message><source>The packages are installed. Restart QGIS to use them.</source>
  <translation>软件包已安装。请重启 QGIS 以使用它们。</translation></message>
<message><source>The parts in {layer} seem to be in different units: they have a constant sum only if “{field}” is multiplied by {factor:g}. Convert them to one unit.</source>
  <translation>{layer} 中各组分的单位似乎不同：只有将“{field}”乘以 {factor:g}，其总和才恒定。请换算为同一单位。</translation></message>
<message><source>The parts in {layer} sum to between {low:.4g} and {high:.4g}, and not to a whole such as 1 or 100. Convert them to one unit, add the missing part, or set “Total” to map their proportions.</source>
  <translation>{layer} 中各组分之和介于 {low:.4g} 与 {high:.4g} 之间，而不是 1 或 100 这样的总量。请换算为同一单位、补上缺少的组分，或设置“总量”以绘制其比例。</translation></message>
<message><source>The parts must have the same fields in all layers. Leave “Fields of the further layers” unset.</source>
  <translation>各组分在所有图层中必须使用相同的字段。请不要设置“其他图层的字段”。</translation></message>
<message><source>The parts of each sample are rescaled to this sum; by default the power of ten that they sum to.</source>
  <translation>每个样本的各组分缩放至此总和；默认为其总和所接近的 10 的幂。</translation></message>
<message><source>The parts sum to between {low:.4g} and {high:.4g}. Samples rescaled to {total:g}: {count:,}.</source>
  <translation>各组分之和介于 {low:.4g} 与 {high:.4g} 之间。已缩放至 {total:g} 的样本：{count:,}。</translation></message>
<message><source>The place in the stratigraphic column, 1 for the youngest.</source>
  <translation>在地层柱中的位置，1 为最新。</translation></message>
<message><source>The polygons of an existing map.</source>
  <translation>已有图件的多边形。</translation></message>
<message><source>The positions in {layer} come from “{x}” and “{y}”.</source>
  <translation>{layer} 的位置取自“{x}”和“{y}”。</translation></message>
<message><source>The prediction differs from the samples in {count} cells, and so may the polygons. The method exact honours them all.</source>
  <translation>预测图在 {count} 个像元处与样本不符，多边形也可能如此。exact 方法可与全部样本一致。</translation></message>
<message><source>The prediction has no class {units}, so that ground is marked apart. A class table can match the names.</source>
  <translation>预测图没有类别 {units}，因此这些区域单独标出。可用类别表对应名称。</translation></message>
<message><source>The predictor fields that hold words or codes.</source>
  <translation>内容为文字或代码的预测字段。</translation></message>
<message><source>The predictor that holds heights. With it, dipping beds follow the relief.</source>
  <translation>包含高程的预测变量。有了它，倾斜岩层会随地形出露。</translation></message>
<message><source>The predictors have changed since the run in {folder}. Restore them, or make the map again.</source>
  <translation>自 {folder} 中的运行以来，预测变量已改变。请恢复它们，或重新制图。</translation></message>
<message><source>The predictors have {bands:,} bands; the limit is {limit:,}. Choose fewer.</source>
  <translation>预测变量共 {bands:,} 个波段，上限为 {limit:,}。请少选一些。</translation></message>
<message><source>The predictors or the grid have changed since the previous run, so this is a full fit.</source>
  <translation>预测变量或网格自上次运行后已改变，因此重新完整拟合。</translation></message>
<message><source>The previous run is from release 1.0.0, which stored no model, so this is a full fit.</source>
  <translation>上一次运行来自未保存模型的 1.0.0 版，因此本次为完整拟合。</translation></message>
<message><source>The previous run modelled the column without a potential field, so this is a full fit.</source>
  <translation>上一次运行未用势场模拟地层柱，因此本次为完整拟合。</translation></message>
<message><source>The probable area has an exceedance probability of at least 0.5. The expected area weights every cell by its probability, and so includes ground that is above the cut-off at unknown locations. P10 to P90 is its 80% range over the realisations. It cannot allow for samples taken where high values were expected.</source>
  <translation>“很可能”面积指概率不低于一半的区域。期望面积按概率计入每个像元，因此也包括位置未知但高于边界值的区域。P10 至 P90 是其在各个实现中的 80% 区间。它无法考虑在预期高值处偏向采样的影响。</translation></message>
<message><source>The project has moved, so the panel now uses {new} in place of {old}.</source>
  <translation>项目已移动，因此面板现在使用 {new}，而不是 {old}。</translation></message>
<message><source>The proportion of the trees that also use coordinates, from 0 to 1.</source>
  <translation>同时使用位置信息的树所占的比例，取值 0 到 1。</translation></message>
<message><source>The published method has no solution for “{name}”: at {count} samples all trees make the same error.</source>
  <translation>论文原方法对“{name}”无解：在 {count} 个样本处，所有树都犯同样的错误。</translation></message>
<message><source>The published method has no solution for “{name}”: {trees} trees cannot honour {samples} samples.</source>
  <translation>论文原方法对“{name}”无解：{trees} 棵树无法同时满足 {samples} 个样本。</translation></message>
<message><source>The published method takes at most {max_samples} samples and {max_gib} GiB, and this job has {samples} and needs {required_gib:.1f}. Use the method “exact”, which has no such limit, or larger cells or fewer realisations.</source>
  <translation>论文原方法最多支持 {max_samples} 个样本和 {max_gib} GiB，而此任务有 {samples} 个样本，需要 {required_gib:.1f} GiB。请改用无此限制的“exact”方法，或增大像元、减少实现数。</translation></message>
<message><source>The quantiles to map, as shares: 0.1 and 0.9 bound an 80% interval.</source>
  <translation>要成图的分位数，以比例表示：0.1 和 0.9 构成 80% 区间。</translation></message>
<message><source>The rectangle to map; by default, the area that the predictors share.</source>
  <translation>要成图的矩形范围，默认为各预测变量的公共区域。</translation></message>
<message><source>The rest is in the attribute table.</source>
  <translation>其余内容见属性表。</translation></message>
<message><source>The result is smoothed over {smoothing} m, and corrected up to {range} m from a sample to honour it.</source>
  <translation>结果按 {smoothing} m 平滑，并在距样本 {range} m 以内加以校正，使其与样本一致。</translation></message>
<message><source>The results are in {folder}.</source>
  <translation>结果位于 {folder}。</translation></message>
<message><source>The role field “{field}” holds: {values}. Name some of them in “Roles of soft data”.</source>
  <translation>作用字段“{field}”的取值有：{values}。请在“软数据的作用值”中指定其中一些。</translation></message>
<message><source>The round trip is {total:,.0f} m. Of that, {straight:,.0f} m are straight lines, which follow no road and take no account of slopes, water or vegetation.</source>
  <translation>往返路线长 {total:,.0f} 米。其中 {straight:,.0f} 米为直线，不沿道路，也未考虑坡度、水体或植被。</translation></message>
<message><source>The run in {folder} cannot give a section. {problems} Then make the map again.</source>
  <translation>{folder} 中的运行无法生成剖面。{problems}然后请重新制图。</translation></message>
<message><source>The run in {folder} has been moved or replaced while it was being edited. Open it again.</source>
  <translation>{folder} 中的运行在编辑期间被移动或替换。请重新打开。</translation></message>
<message><source>The run in {folder} has no raster “{name}”. Choose from: {names}.</source>
  <translation>{folder} 中的运行没有栅格“{name}”。请从以下选择：{names}。</translation></message>
<message><source>The run in {folder} is from release 1.0.0, which stored no model. Make the map again to edit it.</source>
  <translation>{folder} 中的运行来自 1.0.0 版，该版本未保存模型。请重新制图后再编辑。</translation></message>
<message><source>The run needs these predictors, which are missing: {missing}. Found: {found}. Add them, give the files or bands those names, or set “Paired predictors”, as in {old}={new}.</source>
  <translation>该运行需要以下缺少的预测变量：{missing}。已找到：{found}。请添加它们、将文件或波段改为这些名称，或设置“配对的预测变量”，如 {old}={new}。</translation></message>
<message><source>The run on the canvas. Choose another to show it instead.</source>
  <translation>画布上的运行。选择另一次运行可改为显示它。</translation></message>
<message><source>The same seed gives the same result. By default 0, or in an update the previous run's.</source>
  <translation>相同的种子得到相同的结果。默认为 0；更新时默认沿用上次运行的种子。</translation></message>
<message><source>The samples are in the field “{field}”.</source>
  <translation>样本位于字段“{field}”中。</translation></message>
<message><source>The samples follow its order, and the prediction keeps it.</source>
  <translation>样本符合其顺序，预测也保持该顺序。</translation></message>
<message><source>The samples that fit their predictors and neighbours worst, with held-out probabilities and the centres of their cells. Each may be an error or a real occurrence. Nothing was changed; the samples layer ranks them all.</source>
  <translation>与其预测变量和邻近样本最不相符的样本，附留出概率及所在像元的中心坐标。它们可能是笔误，也可能是真正的发现。未作任何更改；样本图层中有全部排名。</translation></message>
<message><source>The samples were parted into {count} folds of the kind “{kind}”, with the seed {seed}. Each fold was predicted by methods tuned, fitted and conditioned without it.</source>
  <translation>样本按“{kind}”方式分为 {count} 折，随机种子为 {seed}。预测每一折时，调参、拟合和条件化都不使用该折。</translation></message>
<message><source>The score is a rank: ground at percentile 95 outranks 95% of the mapped area.</source>
  <translation>得分表示排序：百分位为 95 的区域高于制图区内 95% 的面积。</translation></message>
<message><source>The second most probable class.</source>
  <translation>概率第二高的类别。</translation></message>
<message><source>The share of a correction that stays close to its sample: high for noisy classes.</source>
  <translation>校正量中集中在样本附近的比例：类别噪声大时宜取高值。</translation></message>
<message><source>The sheet has no shaded relief, since {name} was not found. Give it under “Elevation model”.</source>
  <translation>未找到 {name}，图幅没有地形晕渲。请在“高程模型”中指定。</translation></message>
<message><source>The size of the forest.</source>
  <translation>森林的规模。</translation></message>
<message><source>The smallest patch worth drawing, in square metres; by default nine cells, and more on a large map.</source>
  <translation>值得绘出的最小图斑，单位为平方米；默认为九个像元，大图上更多。</translation></message>
<message><source>The start is too far from the map for a round trip of {distance:,.0f} m. Give it in the map's CRS, in which X runs from {west:.8g} to {east:.8g} and Y from {south:.8g} to {north:.8g}.</source>
  <translation>起点离地图太远，{distance:,.0f} 米的往返路线无法到达。请使用地图的坐标系，其中 X 从 {west:.8g} 到 {east:.8g}，Y 从 {south:.8g} 到 {north:.8g}。</translation></message>
<message><source>The start lies outside {layer}. Move it, or add the way in to the accessible ground.</source>
  <translation>起点位于 {layer} 之外。请移动起点，或将进入的通道加入可进入区域。</translation></message>
<message><source>The stops in {path} hold observations, which new stops would replace. Choose another file.</source>
  <translation>{path} 中的观测点已含观测记录，新的观测点会将其替换。请另选文件。</translation></message>
<message><source>The stratigraphic column, as a potential field, has a weight of {weight:.0%}.</source>
  <translation>地层柱以势场形式占 {weight:.0%} 的权重。</translation></message>
<message><source>The stratigraphic field has no base for “{name}”. Choose from: {names}.</source>
  <translation>地层势场中没有“{name}”的底界。请从以下选择：{names}。</translation></message>
<message><source>The strikes in {layer} keep to one half of the compass, so the beds could dip to their right or to either side. Add a field dip_quadrant, or set “Strike rule”.</source>
  <translation>{layer} 的走向都在半个罗盘范围内，岩层可能倾向右侧，也可能倾向任一侧。请添加字段 dip_quadrant，或设置“走向规则”。</translation></message>
<message><source>The subset “{subset}” is not a valid condition on {layer}. Write it in SQL, as in "Type" = 'fault', with the fields: {fields}.</source>
  <translation>子集“{subset}”不是 {layer} 的有效条件。请用 SQL 书写，例如 "Type" = 'fault'，可用字段：{fields}。</translation></message>
<message><source>The support vector machine learns from {used} of the {count} samples, drawn at random.</source>
  <translation>支持向量机从 {count} 个样本中随机抽取 {used} 个进行学习。</translation></message>
<message><source>The trees' spread is multiplied by {widening:.2f}, so that 80% intervals hold on held-out samples.</source>
  <translation>树间离散度乘以 {widening:.2f}，使 80% 区间在留出样本上成立。</translation></message>
<message><source>The units whose bases go into “Contact surfaces”; by default all.</source>
  <translation>其底界写入“界面高程”的单元；默认为全部。</translation></message>
<message><source>The unsaved edits in {path} are damaged, and were left out.</source>
  <translation>{path} 中未保存的编辑已损坏，未予载入。</translation></message>
<message><source>The update rewrites {count:,} of the map's {total:,} tiles.</source>
  <translation>本次更新重写了地图 {total:,} 个瓦片中的 {count:,} 个。</translation></message>
<message><source>The usable units of {layer} have fewer than two classes. Check “{field}”.</source>
  <translation>{layer} 的可用单元不足两个类别。请检查“{field}”。</translation></message>
<message><source>The values of the type field that are bedding. Other rows are ignored.</source>
  <translation>类型字段中表示层理的值。其他行将被忽略。</translation></message>
<message><source>The values of the type field that are faults. Other rows are ignored.</source>
  <translation>类型字段中表示断层的值。其他行将被忽略。</translation></message>
<message><source>The width in metres over which the map is smoothed; 0 for none. Chosen from the samples by default.</source>
  <translation>成图的平滑宽度，单位为米；0 表示不平滑。默认根据样本选定。</translation></message>
<message><source>The width of the blocks in metres; by default a fifth of the sampled extent.</source>
  <translation>区块宽度，单位为米；默认为采样范围的五分之一。</translation></message>
<message><source>The word or sign between the possible classes of a sample, such as “or” in “granite or gneiss”.</source>
  <translation>样本各可能类别之间的词或符号，如“花岗岩或片麻岩”中的“或”。</translation></message>
<message><source>The worst recall is {worst_recall:.0%}, of {worst_class}.</source>
  <translation>最低召回率为 {worst_recall:.0%}，对应类别为 {worst_class}。</translation></message>
<message><source>The written map honours all {count:,} cells of hard data.</source>
  <translation>写出的图与全部 {count:,} 个硬数据像元一致。</translation></message>
<message><source>Their x and y seem to be swapped: swap them back.</source>
  <translation>其 x 和 y 似乎颠倒了，请对调。</translation></message>
<message><source>Then restart QGIS.</source>
  <translation>然后重新启动 QGIS。</translation></message>
<message><source>There are no new samples on the earlier map to test it with.</source>
  <translation>先前的图上没有可用于检验的新样本。</translation></message>
<message><source>There is nothing to write. Set “Line of section”, or “Contact surfaces”.</source>
  <translation>没有可写出的内容。请设置“剖面线”或“界面高程”。</translation></message>
<message><source>There is room for only {count} stops.</source>
  <translation>只能布设 {count} 个观测点。</translation></message>
<message><source>These Python packages are installed, but cannot be imported: {names}. Repair downloads fresh copies into your QGIS profile and changes no file of QGIS itself.</source>
  <translation>以下 Python 软件包已安装，但无法导入：{names}。“修复”会将新的副本下载到您的 QGIS 配置目录，不会更改 QGIS 本身的任何文件。</translation></message>
<message><source>These columns of {table} are not read: {fields}. It takes: {headings}.</source>
  <translation>{table} 的这些列未被读取：{fields}。可用的列：{headings}。</translation></message>
<message><source>These differ from the previous run's, so this is a full fit: {options}.</source>
  <translation>以下选项与上次运行不同，因此进行完整拟合：{options}。</translation></message>
<message><source>These names have keywords of several units, and stay as they were: {names}.</source>
  <translation>这些名称含有多个单元的关键词，保持不变：{names}。</translation></message>
<message><source>These predictors all have tiny importance: {names}. A run without them shows if they are needed.</source>
  <translation>这些预测变量的重要性都极小：{names}。去掉它们再运行一次，即可知道是否需要。</translation></message>
<message><source>They lie around {x:.7g}, {y:.7g}, and the predictors around {middle_x:.7g}, {middle_y:.7g}. Check the CRS of both, or set “CRS of the samples”.</source>
  <translation>它们位于 {x:.7g}, {y:.7g} 附近，而预测变量位于 {middle_x:.7g}, {middle_y:.7g} 附近。请检查两者的坐标参照系，或设置“样本的坐标参照系”。</translation></message>
<message><source>They seem to be in the predictors' CRS, and not in their declared one: correct the layer's CRS.</source>
  <translation>它们似乎采用预测变量的坐标参照系，而非所声明的，请更正图层的坐标参照系。</translation></message>
<message><source>They seem to be longitudes and latitudes: set their CRS to EPSG:4326.</source>
  <translation>它们似乎是经纬度，请将其坐标参照系设为 EPSG:4326。</translation></message>
<message><source>Thickness (m)</source>
  <translation>厚度（m）</translation></message>
<message><source>Thickness of the units</source>
  <translation>各单元的厚度</translation></message>
<message><source>This evidence contradicts locked ground, and waits for an update after it is unlocked: {names}.</source>
  <translation>以下证据与锁定区域矛盾，将在解除锁定后的更新中采用：{names}。</translation></message>
<message><source>This evidence differs from the previous run's, so this is a full fit: {kinds}.</source>
  <translation>这些证据与上次运行不同，因此重新完整拟合：{kinds}。</translation></message>
<message><source>This holds on the {share:.0%} of the map that lies within {distance:,.0f} m of a sample. The rest is marked as the extrapolation zone.</source>
  <translation>这适用于图上距样本 {distance:,.0f} m 以内的 {share:.0%} 区域。其余区域已标为外推区。</translation></message>
<message><source>This job needs about {needed:,.0f} MB of memory, and {free:,.0f} MB is free. Close other programs, or use fewer threads, predictors or trees.</source>
  <translation>此任务约需 {needed:,.0f} MB 内存，可用的只有 {free:,.0f} MB。请关闭其他程序，或减少线程、预测变量或树的数量。</translation></message>
<message><source>This kind of map, or this method, does not use what is greyed out.</source>
  <translation>此类地图或此方法不使用灰显的内容。</translation></message>
<message><source>This map</source>
  <translation>本图</translation></message>
<message><source>This map's accuracy is unknown, and may be far below the first area's, whatever its uncertainty shows. {share:.0%} of it is outside the area of applicability.</source>
  <translation>此图的准确率未知，无论其不确定性如何显示，都可能远低于原区域。其中 {share:.0%} 位于适用范围之外。</translation></message>
<message><source>This method</source>
  <translation>本方法</translation></message>
<message><source>This needs the predictors of the run in {folder}. {reason}</source>
  <translation>此操作需要 {folder} 中运行所用的预测变量。{reason}</translation></message>
<message><source>This numpy was built without BLAS, so kriging can be many times slower. Install a numpy or a QGIS that has OpenBLAS, MKL or Accelerate.</source>
  <translation>此 numpy 构建时未使用 BLAS，克里金可能慢很多倍。请安装带有 OpenBLAS、MKL 或 Accelerate 的 numpy 或 QGIS。</translation></message>
<message><source>This run has no realisations. To make them, choose its predictors, samples and field above.</source>
  <translation>该次运行没有实现。要生成实现，请在上方选择其预测变量、样本和字段。</translation></message>
<message><source>Threads</source>
  <translation>线程数</translation></message>
<message><source>Three models contrast the occurrences with the whole area, which is unlabelled, and with any barren sites. Their weights are fitted to held-out districts. Known occurrences also reflect where people have looked, and the map inherits that bias.</source>
  <translation>三个模型将矿点与未标记的全区以及无矿点（如有）作对比，其权重由留出的矿集区拟合。已知矿点也反映了以往的勘查范围，预测图会沿袭这一偏差。</translation></message>
<message><source>Thrust or reverse fault</source>
  <translation>逆冲断层或逆断层</translation></message>
<message><source>Tick a raster to add its slopes, gradients or ratios. A vector layer gives a field or a distance.</source>
  <translation>勾选栅格可添加其坡度、梯度或比值。矢量图层提供字段或距离。</translation></message>
<message><source>Tick all or none</source>
  <translation>全选或全不选</translation></message>
<message><source>Tick categorical layers, such as land cover.</source>
  <translation>勾选分类型图层，如土地覆盖。</translation></message>
<message><source>Title</source>
  <translation>标题</translation></message>
<message><source>To column</source>
  <translation>终止深度列</translation></message>
<message><source>To take {take}, set “{option}”.</source>
  <translation>要提取 {take}，请设置“{option}”。</translation></message>
<message><source>Too small to test, with under {count} separate observations: {classes}.</source>
  <translation>独立观测少于 {count} 个，无法检验：{classes}。</translation></message>
<message><source>Top depth</source>
  <translation>顶部深度</translation></message>
<message><source>Top of bedrock</source>
  <translation>基岩顶面</translation></message>
<message><source>Total</source>
  <translation>总量</translation></message>
<message><source>Total ({unit})</source>
  <translation>总量（{unit}）</translation></message>
<message><source>Tracing boundaries</source>
  <translation>正在追踪界线</translation></message>
<message><source>Trees</source>
  <translation>树的数量</translation></message>
<message><source>Trees that were fitted in another area, and use the predictors but not position. {fraction:.0%} of their prediction is smoothed over {smoothing:,.0f} m.</source>
  <translation>在另一区域拟合的树，只使用预测变量而不使用位置。其预测的 {fraction:.0%} 在 {smoothing:,.0f} 米范围内平滑。</translation></message>
<message><source>Trend of bedding</source>
  <translation>岩层走向趋势</translation></message>
<message><source>Turns a prediction into smooth unit polygons without gaps or overlaps, and contacts with a confidence. All hard data still lie in polygons of their class. On a map of values it draws ranked targets.</source>
  <translation>将预测图转为无缝隙、无重叠的平滑单元多边形，以及带置信度的界线。每个硬数据样本仍位于其类别的多边形内。对数值图则绘制排序后的靶区。</translation></message>
<message><source>Turns collars, logs and surveys into samples of bedrock, a unit, a depth or a grade. Each hole gets a status.</source>
  <translation>将孔口、编录和测斜数据转为基岩、单元、深度或品位样本。每个钻孔都有一个状态。</translation></message>
<message><source>Two sections have the same letter, so the sheet letters them all from A.</source>
  <translation>两条剖面的字母相同，因此图幅从 A 起为所有剖面重新编号。</translation></message>
<message><source>Type</source>
  <translation>类型</translation></message>
<message><source>USDA texture class</source>
  <translation>USDA 质地类别</translation></message>
<message><source>Uncertain labels</source>
  <translation>不确定标签</translation></message>
<message><source>Uncertainty</source>
  <translation>不确定性</translation></message>
<message><source>Uncertainty from 0 (certain) to 1; by default in the run folder.</source>
  <translation>不确定性，从 0（确定）到 1，默认存于运行文件夹。</translation></message>
<message><source>Under 60%</source>
  <translation>低于 60%</translation></message>
<message><source>Undo</source>
  <translation>撤销</translation></message>
<message><source>Undo all changes to the classes</source>
  <translation>撤销对类别的全部更改</translation></message>
<message><source>Unit</source>
  <translation>单元</translation></message>
<message><source>Unit field of the old map</source>
  <translation>旧图的单元字段</translation></message>
<message><source>Unit of depths</source>
  <translation>深度单位</translation></message>
<message><source>Units</source>
  <translation>单元</translation></message>
<message><source>Units classed by “{field}”</source>
  <translation>按“{field}”判别的单元</translation></message>
<message><source>Units of the old map that no sample has, and that join the legend: {names}.</source>
  <translation>没有样本但加入图例的旧图单元：{names}。</translation></message>
<message><source>Units of the old map that serve only as predictors: {names}. A class table can match them, or list them to be mapped.</source>
  <translation>仅用作预测变量的旧图单元：{names}。可用类别表将其对应，或列入表中以成图。</translation></message>
<message><source>Units sought</source>
  <translation>目标单元</translation></message>
<message><source>Unknown units</source>
  <translation>未知单元</translation></message>
<message><source>Unlogged entries</source>
  <translation>未编录标记</translation></message>
<message><source>Unusable survey</source>
  <translation>测斜数据不可用</translation></message>
<message><source>Update</source>
  <translation>更新</translation></message>
<message><source>Use all samples as neighbours</source>
  <translation>以全部样本为近邻</translation></message>
<message><source>Use more trees, or the method “exact”, which always has one.</source>
  <translation>请增加树的数量，或改用总是有解的“exact”方法。</translation></message>
<message><source>Used</source>
  <translation>已使用</translation></message>
<message><source>Used as a trend, without a dip</source>
  <translation>无倾角，用作走向趋势</translation></message>
<message><source>Validation</source>
  <translation>验证</translation></message>
<message><source>Value field</source>
  <translation>数值字段</translation></message>
<message><source>Value fields</source>
  <translation>数值字段</translation></message>
<message><source>Values</source>
  <translation>数值</translation></message>
<message><source>Values that mean missing</source>
  <translation>表示缺失的值</translation></message>
<message><source>Variograms of the residuals</source>
  <translation>残差的变异函数</translation></message>
<message><source>Vertical exaggeration</source>
  <translation>垂向夸大</translation></message>
<message><source>Vertical exaggeration ×{factor:g}</source>
  <translation>垂向夸大 ×{factor:g}</translation></message>
<message><source>Warnings</source>
  <translation>警告</translation></message>
<message><source>Way up</source>
  <translation>地层顶底</translation></message>
<message><source>Weight</source>
  <translation>权重</translation></message>
<message><source>Weight of the old map</source>
  <translation>旧图的权重</translation></message>
<message><source>West longitudes or south latitudes seem to lack their minus sign: add it.</source>
  <translation>西经或南纬似乎缺少负号，请补上。</translation></message>
<message><source>What a dip of exactly 0 means. With auto, it stops the run unless the hole is nearly flat elsewhere.</source>
  <translation>倾角恰为 0 的含义。选 auto 时，除非该钻孔在别处也近于水平，否则停止运行。</translation></message>
<message><source>What drives it</source>
  <translation>主控因素</translation></message>
<message><source>What each hole's sample is.</source>
  <translation>每个钻孔的样本是什么。</translation></message>
<message><source>Where readings of bedding crowd, only some are drawn.</source>
  <translation>产状密集处仅绘出一部分。</translation></message>
<message><source>Whether -5 is a measurement or means below a detection limit of 5. With auto, ambiguous data stop the run.</source>
  <translation>-5 是实测值，还是表示低于检出限 5。选 auto 时，若有疑问则停止运行。</translation></message>
<message><source>Whether a dip of 0 beside a direction is horizontal or unmeasured. With auto, ambiguous data stop the run.</source>
  <translation>带有方向的 0 倾角表示水平还是未测量。选择 auto 时，存疑则停止运行。</translation></message>
<message><source>Whether its azimuths count from true north, or from the north of the map's grid.</source>
  <translation>其方位角从真北还是从地图网格北起算。</translation></message>
<message><source>Whether straight down is -90, 90 or 0. With auto, dips that all have one sign point down.</source>
  <translation>垂直向下是 -90、90 还是 0。选 auto 时，符号全部相同的倾角视为向下。</translation></message>
<message><source>Whole map</source>
  <translation>整幅图</translation></message>
<message><source>Wholly mapped</source>
  <translation>已完全成图</translation></message>
<message><source>With a minimum area of {area:,.0f} m² the boundaries would have over {limit:,} corners. Choose a larger minimum area, or map with larger cells.</source>
  <translation>最小面积为 {area:,.0f} m² 时，界线的拐点将超过 {limit:,} 个。请增大最小面积，或用更大的像元成图。</translation></message>
<message><source>With the default radius, a contact moves onto the line from up to three times as far.</source>
  <translation>使用默认半径时，三倍半径以内的界线都会移到所画的线上。</translation></message>
<message><source>With the evidence the map has {count} classes, and the limit is {limit}. Check its class fields.</source>
  <translation>加入证据后共有 {count} 个类别，上限为 {limit}。请检查其类别字段。</translation></message>
<message><source>With whole districts held out ({occurrences:,} occurrences in {districts:,} districts), the area under the prediction-rate curve is {auc:.2f}. A random ranking scores 0.50, and the distance to known occurrences {distance_auc:.2f}.</source>
  <translation>整体留出矿集区（{districts:,} 个矿集区，共 {occurrences:,} 个矿点）时，预测率曲线下面积为 {auc:.2f}。随机排序为 0.50，按距已知矿点的距离排序为 {distance_auc:.2f}。</translation></message>
<message><source>With {layer} the samples cover more than the limit of {limit:,} cells. Give that layer the role “training”, or choose a larger cell size.</source>
  <translation>加入 {layer} 后，样本覆盖的像元超过上限 {limit:,}。请将该图层的作用设为“training”，或增大像元。</translation></message>
<message><source>Without</source>
  <translation>去掉</translation></message>
<message><source>Without a survey, and taken to be vertical: {names}.</source>
  <translation>没有测斜数据，视为直孔：{names}。</translation></message>
<message><source>Worst recall: {name}</source>
  <translation>最低召回率：{name}</translation></message>
<message><source>Write a report</source>
  <translation>生成报告</translation></message>
<message><source>Write overturned, upright or unknown; or yes and no in a field “overturned”.</source>
  <translation>请填写 overturned、upright 或 unknown；或在“overturned”字段中填写“是”和“否”。</translation></message>
<message><source>Write the area of applicability</source>
  <translation>输出适用范围</translation></message>
<message><source>Write the realisations</source>
  <translation>输出各次实现</translation></message>
<message><source>Write the runner-up class</source>
  <translation>输出次可能类别</translation></message>
<message><source>Writes slope, curvature and relief from a DEM, gradients and texture from a magnetic or gravity grid, ratios of bands, and distances to features. The other tasks take the same options, and need no such file.</source>
  <translation>写出 DEM 的坡度、曲率和起伏，磁力或重力网格的梯度和纹理，波段比值以及到要素的距离。其他任务接受相同的选项，无需此文件。</translation></message>
<message><source>Writing contacts</source>
  <translation>正在写入界线</translation></message>
<message><source>Writing polygons</source>
  <translation>正在写入多边形</translation></message>
<message><source>Writing the report</source>
  <translation>正在撰写报告</translation></message>
<message><source>Writing the results</source>
  <translation>正在写入结果</translation></message>
<message><source>Wrong kind of geometry</source>
  <translation>几何类型不符</translation></message>
<message><source>X and Y, in the map's CRS, where a round trip begins and ends.</source>
  <translation>往返路线起止处的 X 和 Y，使用地图的坐标系。</translation></message>
<message><source>X column</source>
  <translation>X 列</translation></message>
<message><source>Y column</source>
  <translation>Y 列</translation></message>
<message><source>Younger: move up the column</source>
  <translation>更新：在地层柱中上移</translation></message>
<message><source>Your own codes for core loss, no record or the end of a hole. They count as gaps.</source>
  <translation>您自己用于岩心缺失、无记录或终孔的代码。它们视为空缺。</translation></message>
<message><source>Your own values of the role field, such as float, whose samples are soft data. All others are hard data.</source>
  <translation>作用字段中您自定的取值（如转石），对应样本为软数据，其余均为硬数据。</translation></message>
<message><source>Zero and negative values have no logarithm, and {count} sampled cells hold one. If they mean “not analysed”, enter them under “Values that mean missing”; otherwise turn the log transform off.</source>
  <translation>零和负值没有对数，而 {count} 个采样像元含有这类值。若表示“未分析”，请填入“表示缺失的值”；否则请关闭对数变换。</translation></message>
<message><source>Zeros in “{field}”: {count:,}. They become {value:.3g}, and the other parts shrink to fit.</source>
  <translation>“{field}”中的零值：{count:,}。它们被替换为 {value:.3g}，其他组分相应缩小。</translation></message>
<message><source>Zoom to the change</source>
  <translation>缩放到该变化</translation></message>
<message><source>[A new file in the run folder]</source>
  <translation>[运行文件夹中的新文件]</translation></message>
<message><source>a local grid has no known place on the Earth</source>
  <translation>局部坐标网格在地球上的位置未知</translation></message>
<message><source>about {count} min left</source>
  <translation>约剩 {count} 分钟</translation></message>
<message><source>about {count} s left</source>
  <translation>约剩 {count} 秒</translation></message>
<message><source>it has no workers left</source>
  <translation>已没有可用的工作节点</translation></message>
<message><source>it has other versions than this machine: {names}</source>
  <translation>其版本与本机不同：{names}</translation></message>
<message><source>it is a CRS of heights</source>
  <translation>这是高程坐标参照系</translation></message>
<message><source>it is shorter than its header says</source>
  <translation>文件比文件头所述的短</translation></message>
<message><source>its coordinates cannot be transformed to the other CRS</source>
  <translation>其坐标无法转换到另一坐标参照系</translation></message>
<message><source>its datum shift “{text}” is not 3 or 7 numbers</source>
  <translation>其基准面转换参数“{text}”不是 3 个或 7 个数字</translation></message>
<message><source>line</source>
  <translation>线</translation></message>
<message><source>no polygon</source>
  <translation>无多边形</translation></message>
<message><source>not {name}</source>
  <translation>非{name}</translation></message>
<message><source>part of it did not reach the disk</source>
  <translation>部分内容未写入磁盘</translation></message>
<message><source>polygon</source>
  <translation>多边形</translation></message>
<message><source>radius must be a number of metres &gt;= 0, got {radius!r}.</source>
  <translation>radius 必须是 &gt;= 0 的米数，实际为 {radius!r}。</translation></message>
<message><source>stride must be an integer &gt;= 1, got {stride!r}.</source>
  <translation>stride 必须是 &gt;= 1 的整数，实际为 {stride!r}。</translation></message>
<message><source>the edit</source>
  <translation>该编辑</translation></message>
<message><source>the extent</source>
  <translation>范围</translation></message>
<message><source>the predictors</source>
  <translation>预测变量</translation></message>
<message><source>too small to test</source>
  <translation>样本太少，无法检验</translation></message>
<message><source>toward</source>
  <translation>倾向</translation></message>
<message><source>value</source>
  <translation>数值</translation></message>
<message><source>window must be 4 integers (row, column, row_count, column_count), got {window!r}.</source>
  <translation>window 必须是 4 个整数 (row, column, row_count, column_count)，实际为 {window!r}。</translation></message>
<message><source>window {window} must be non-empty and inside the grid of shape {grid_shape}.</source>
  <translation>window {window} 不能为空，且必须位于形状为 {grid_shape} 的网格内。</translation></message>
<message><source>{count:,} cells have hard data, and the limit is {limit:,}. Use larger cells, or give a layer the role “training”.</source>
  <translation>含硬数据的像元有 {count:,} 个，上限为 {limit:,}。请增大像元，或将某个图层的作用设为“training”。</translation></message>
<message><source>{count:,} of {cells:,} sampled cells train: lines, polygons and drill patterns are thinned.</source>
  <translation>{cells:,} 个采样像元中有 {count:,} 个用于训练：线、多边形和钻孔网已抽稀。</translation></message>
<message><source>{count:,} samples in {layers}. {counts}.</source>
  <translation>{layers} 中有 {count:,} 个样本。{counts}。</translation></message>
<message><source>{count:,} test cells have an uncertain class, and are not scored.</source>
  <translation>{count:,} 个测试像元的类别不确定，不参与评分。</translation></message>
<message><source>{count:,} test cells have censored values, and are not scored.</source>
  <translation>{count:,} 个测试像元为删失值，不参与评分。</translation></message>
<message><source>{count} more rules</source>
  <translation>另有 {count} 条规则</translation></message>
<message><source>{count} negative values of “{field}” are taken as measured. See “Negative values”.</source>
  <translation>“{field}”的 {count} 个负值被视为实测值。参见“负值”。</translation></message>
<message><source>{count} of {classes} classes have under three samples. Group them into units in a class table.</source>
  <translation>{classes} 个类别中有 {count} 个的样本少于三个。请在类别表中将其归并为单元。</translation></message>
<message><source>{count} samples of {layer} lie outside the predictors. {cause}</source>
  <translation>{layer} 有 {count} 个样本位于预测变量范围之外。{cause}</translation></message>
<message><source>{count} units lack a value of {fields} and are left out. “Missing values” can impute it.</source>
  <translation>{count} 个单元缺少 {fields} 的值，未予使用。可通过“缺失值”插补。</translation></message>
<message><source>{count} units lack a value of {fields}, which was imputed.</source>
  <translation>{count} 个单元缺少 {fields} 的值，已插补。</translation></message>
<message><source>{count} units of {layer} have no class and are not used.</source>
  <translation>{layer} 有 {count} 个单元没有类别，未予使用。</translation></message>
<message><source>{directory} could not be moved to the trash, and is still there.</source>
  <translation>无法将 {directory} 移至回收站，它仍在原处。</translation></message>
<message><source>{feature}, approximate</source>
  <translation>{feature}（大致）</translation></message>
<message><source>{feature}, concealed</source>
  <translation>{feature}（隐伏）</translation></message>
<message><source>{feature}, defined</source>
  <translation>{feature}（确定）</translation></message>
<message><source>{feature}, inferred</source>
  <translation>{feature}（推测）</translation></message>
<message><source>{feature}, interpreted</source>
  <translation>{feature}（解译）</translation></message>
<message><source>{field} of {layer} is taken for a measurement, and estimated where no polygon has it.</source>
  <translation>{layer} 的 {field} 被视为测量值，在没有多边形提供该值之处进行估计。</translation></message>
<message><source>{field}: automatic</source>
  <translation>{field}：自动</translation></message>
<message><source>{field}: none</source>
  <translation>{field}：无 (none)</translation></message>
<message><source>{file} holds no CRS that can be read. Correct it, or remove it.</source>
  <translation>{file} 中没有可读取的坐标参照系。请更正或删除该文件。</translation></message>
<message><source>{first} and {second}: {chance:.0%} in one body above {cutoff}, {match:.0%} both above it.</source>
  <translation>{first} 与 {second}：位于高于 {cutoff} 的同一连通体 {chance:.0%}，两点均高于该值 {match:.0%}。</translation></message>
<message><source>{first} and {second}: {chance:.0%} in one body, {match:.0%} in the same unit.</source>
  <translation>{first} 与 {second}：位于同一连通体 {chance:.0%}，属于同一单元 {match:.0%}。</translation></message>
<message><source>{folder} cannot be edited live. Predict a class map from samples, with the method {methods}.</source>
  <translation>{folder} 无法实时编辑。请用 {methods} 方法由样本预测类别图。</translation></message>
<message><source>{folder} has no cut-off {cutoff}. Choose from: {cutoffs}.</source>
  <translation>{folder} 没有边界值 {cutoff}。请从以下选择：{cutoffs}。</translation></message>
<message><source>{folder} has no realisations. Make the map again with “Write the realisations” (--realisation-bands).</source>
  <translation>{folder} 没有实现。请启用“输出各次实现”（--realisation-bands）后重新制图。</translation></message>
<message><source>{folder} holds a composition, and this step needs a map of classes or of one value. Run “Predict a composition” again with new inputs, or map one part with “Predict a map of values”.</source>
  <translation>{folder} 中是成分图，而此步骤需要类别图或单一数值图。请用新的输入重新运行“预测成分”，或用“预测数值图”绘制其中一个组分。</translation></message>
<message><source>{folder} holds a map of values without cut-offs. Make it again with “Cut-offs” (--cutoffs).</source>
  <translation>{folder} 中的数值图没有边界值。请设置“边界值”（--cutoffs）后重新生成。</translation></message>
<message><source>{folder} holds a prospectivity map, and this step needs a map of classes or values. Draw its targets with “Draw polygons and contacts” (polygons), or run “Map prospectivity” again with new inputs.</source>
  <translation>{folder} 中是成矿远景图，而此步骤需要类别图或数值图。请用“绘制多边形和界线”（polygons）圈定靶区，或用新的输入重新运行“成矿远景预测”。</translation></message>
<message><source>{folder} holds no class map. Choose the run folder of one.</source>
  <translation>{folder} 中没有类别图。请选择类别图的运行文件夹。</translation></message>
<message><source>{folder} holds no map of values. Choose the run folder of one.</source>
  <translation>{folder} 中没有数值图。请选择数值图的运行文件夹。</translation></message>
<message><source>{folder} holds no predictor values to learn from. Make that map again, and apply the new run.</source>
  <translation>{folder} 中没有可供学习的预测变量值。请重新制作该图，再应用新的运行结果。</translation></message>
<message><source>{folder} holds the run that is being edited. Save to another folder.</source>
  <translation>{folder} 存放着正在编辑的运行。请保存到其他文件夹。</translation></message>
<message><source>{folder} is not a run folder: it has no run.json. Choose the folder of a finished run.</source>
  <translation>{folder} 不是运行文件夹：其中没有 run.json。请选择已完成运行的文件夹。</translation></message>
<message><source>{folder} maps one class against the rest, and cannot be updated. Leave “Previous run” unset.</source>
  <translation>{folder} 是一类对其余各类的图，无法更新。请不要设置“先前的运行”。</translation></message>
<message><source>{folder} was itself made by applying a run. Apply that first run instead.</source>
  <translation>{folder} 本身由应用另一次运行而得。请改为应用最初的那次运行。</translation></message>
<message><source>{folder} was made by applying a run. Apply that run again, with all the new area's samples.</source>
  <translation>{folder} 由应用一次运行而得。请带上新区域的全部样本再次应用那次运行。</translation></message>
<message><source>{known:,} known units train the method, and {unknown:,} unknown units are classed.</source>
  <translation>用 {known:,} 个已知单元训练，判别 {unknown:,} 个未知单元。</translation></message>
<message><source>{label}: {p50} ({p10} to {p90})</source>
  <translation>{label}：{p50}（{p10} 至 {p90}）</translation></message>
<message><source>{layer} cannot be read: {cause}.</source>
  <translation>无法读取 {layer}：{cause}。</translation></message>
<message><source>{layer} covers {share:.0%} of the area, so it is taken for a map and used as soft data.</source>
  <translation>{layer} 覆盖了区域的 {share:.0%}，因此视为图件，用作软数据。</translation></message>
<message><source>{layer} covers {share:.0%} of the area, so it is taken for the old map.</source>
  <translation>{layer} 覆盖本区的 {share:.0%}，因此被当作旧图。</translation></message>
<message><source>{layer} declares its CRS, {crs}, so “CRS of the samples” does not apply to it.</source>
  <translation>{layer} 已声明坐标参照系 {crs}，因此“样本的坐标参照系”对它不适用。</translation></message>
<message><source>{layer} does not show which column to use. Set “{option}”, from: {fields}.</source>
  <translation>无法从 {layer} 判断应使用哪一列。请设置“{option}”，可选：{fields}。</translation></message>
<message><source>{layer} has both “{field}” and “{other_field}”. Name the one to use, or rename the other.</source>
  <translation>{layer} 同时含有“{field}”和“{other_field}”。请指定要使用的字段，或重命名另一个。</translation></message>
<message><source>{layer} has classes that the training samples lack, so every method gets them wrong: {names}. A class table can match the names.</source>
  <translation>{layer} 含有训练样本中没有的类别，所有方法都会判错：{names}。可用类别表匹配名称。</translation></message>
<message><source>{layer} has dips in “{field}”, but no field that is plainly a dip direction. Set “Fault dip direction field” to one of {fields}, or to none if there are no directions.</source>
  <translation>{layer} 的“{field}”中有倾角，但没有明确的倾向字段。请将“断层倾向字段”设为 {fields} 之一；若没有倾向，则设为 none。</translation></message>
<message><source>{layer} has directions in “{field}”, but no field that is plainly a dip. Set “{option}” to one of {fields}, or to none if there are no dips.</source>
  <translation>{layer} 的“{field}”中有方向，但没有明确的倾角字段。请将“{option}”设为 {fields} 之一；若没有倾角，则设为 none。</translation></message>
<message><source>{layer} has lines of the class “{name}”, which would be mapped as a unit. Move them to a layer under “Faults”, or use a class table to ignore them or to give them a unit such as “fault rock”.</source>
  <translation>{layer} 有类别为“{name}”的线，会被当作单元成图。请将其移到“断层”下的图层，或用类别表将其忽略或归入“断层岩”之类的单元。</translation></message>
<message><source>{layer} has longitudes and latitudes, which are taken to be in {crs}.</source>
  <translation>{layer} 含经纬度，按 {crs} 处理。</translation></message>
<message><source>{layer} has no CRS, and is taken to be in the predictors' CRS.</source>
  <translation>{layer} 没有坐标参照系，视为与预测变量相同。</translation></message>
<message><source>{layer} has no field that is plainly a dip direction or a strike. Name one under “Dip direction field” or “Strike field”. It has: {fields}.</source>
  <translation>{layer} 没有明确表示倾向或走向的字段。请在“倾向字段”或“走向字段”中指定。现有字段：{fields}。</translation></message>
<message><source>{layer} has no field “{field}”. Choose from: {fields}.</source>
  <translation>{layer} 没有字段“{field}”。可选：{fields}。</translation></message>
<message><source>{layer} has no field “{field}”. Choose the output of drill-holes with “Take” as intervals.</source>
  <translation>{layer} 没有字段“{field}”。请选择 drill-holes 在“提取内容”为 intervals 时的输出。</translation></message>
<message><source>{layer} has no fields, because its .dbf file is missing or empty. Put it beside the .shp file.</source>
  <translation>{layer} 没有字段，因为其 .dbf 文件缺失或为空。请将它放在 .shp 文件旁。</translation></message>
<message><source>{layer} has no geometry. Set both “X column” and “Y column”, from: {fields}.</source>
  <translation>{layer} 没有几何。请从以下字段中设置“X 列”和“Y 列”：{fields}。</translation></message>
<message><source>{layer} has no lines within reach of the start. Check the start and the distance.</source>
  <translation>{layer} 在起点可达范围内没有线。请检查起点和距离。</translation></message>
<message><source>{layer} has no lines. Choose a line layer.</source>
  <translation>{layer} 没有线。请选择线图层。</translation></message>
<message><source>{layer} has no points. Choose a point layer.</source>
  <translation>{layer} 没有点。请选择点图层。</translation></message>
<message><source>{layer} has no polygons. Choose a polygon layer.</source>
  <translation>{layer} 中没有多边形。请选择多边形图层。</translation></message>
<message><source>{layer} has no selected features. Select some.</source>
  <translation>{layer} 没有选中的要素。请先选择。</translation></message>
<message><source>{layer} has several columns called “{field}”. Rename all but one.</source>
  <translation>{layer} 有多列名为“{field}”。请只保留一列用此名称。</translation></message>
<message><source>{layer} has the hole “{name}”, and the collars have “{other}”. Spell them alike.</source>
  <translation>{layer} 中有钻孔“{name}”，而孔口表中为“{other}”。请统一写法。</translation></message>
<message><source>{layer} has {count:,} features, and the limit is {limit:,}. Clip it to the area, or thin it.</source>
  <translation>{layer} 有 {count:,} 个要素，上限为 {limit:,}。请裁剪至研究区或进行抽稀。</translation></message>
<message><source>{layer} has {count} separate lines, and a section needs exactly one. Select or draw one line.</source>
  <translation>{layer} 有 {count} 条互不相连的线，而剖面只需要一条。请选择或绘制一条线。</translation></message>
<message><source>{layer} holds no shapefile or other layer. Unzip it, and choose one of: {files}.</source>
  <translation>{layer} 中没有 shapefile 或其他图层。请解压后从中选择：{files}。</translation></message>
<message><source>{layer} is a raster. Choose a vector layer or a table.</source>
  <translation>{layer} 是栅格。请选择矢量图层或表格。</translation></message>
<message><source>{layer} is a workbook or an archive, not text. Save it as CSV.</source>
  <translation>{layer} 是工作簿或压缩包，不是文本。请另存为 CSV。</translation></message>
<message><source>{layer} is an AGS file, which is not supported. Export its groups as CSV tables: LOCA for the collars, and GEOL for the intervals.</source>
  <translation>{layer} 是 AGS 文件，不受支持。请将其各组导出为 CSV 表：LOCA 用作孔口表，GEOL 用作层段表。</translation></message>
<message><source>{layer} is an archive. Unpack it, and choose the layer inside.</source>
  <translation>{layer} 是压缩包。请解压后选择其中的图层。</translation></message>
<message><source>{layer} is empty. Choose another file.</source>
  <translation>{layer} 是空的。请选择其他文件。</translation></message>
<message><source>{layer} is empty. Choose another layer, or clear its filter.</source>
  <translation>{layer} 为空。请另选图层或清除其过滤条件。</translation></message>
<message><source>{layer} is not in UTF-8, and is read as {encoding}. If its letters look wrong, set “Text encoding”.</source>
  <translation>{layer} 不是 UTF-8 编码，已按 {encoding} 读取。如出现乱码，请设置“文本编码”。</translation></message>
<message><source>{layer} is not readable text. Set “Text encoding”, or save it as UTF-8.</source>
  <translation>{layer} 不是可读的文本。请设置“文本编码”，或另存为 UTF-8。</translation></message>
<message><source>{layer} is on a local grid in {unit}, and the predictors are in {crs}, whose unit differs. Give the layer its correct CRS.</source>
  <translation>{layer} 使用以 {unit} 为单位的局部坐标系，而预测变量使用单位不同的 {crs}。请为图层指定正确的坐标参照系。</translation></message>
<message><source>{layer} seems to have angles in {names}, but does not show which column holds the dips. Set “Dip column”, from: {fields}. If the holes are vertical, set “Ignore the collars' angles”.</source>
  <translation>{layer} 的 {names} 似乎是角度，但无法确定哪一列是倾角。请设置“倾角列”，可选：{fields}。如果钻孔是直孔，请设置“忽略孔口角度”。</translation></message>
<message><source>{layer}, sample {sample}: the alternative “{name}” is no class. The classes are: {classes}. Correct it, or list it or the whole label in a class table.</source>
  <translation>{layer}，样本 {sample}：备选项“{name}”不是类别。现有类别：{classes}。请更正，或在类别表中列出该备选项或整个标签。</translation></message>
<message><source>{layer}, sample {sample}: the shares must be numbers that are not negative and sum to 1 or to 100, but they are {shares}. Correct them, or add the missing class to “Share fields”.</source>
  <translation>{layer}，样本 {sample}：比例必须是非负数且总和为 1 或 100，但实际为 {shares}。请更正，或将缺少的类别加入“比例字段”。</translation></message>
<message><source>{layer}, sample {sample}: “{field}” is {value}, and a part cannot be negative. Correct it, or see “Values that mean missing” and “Negative values”.</source>
  <translation>{layer}，样本 {sample}：“{field}”为 {value}，而组分不能为负。请更正，或参见“表示缺失的值”和“负值”。</translation></message>
<message><source>{length:,.0f} m of the line is off the map, and is left blank.</source>
  <translation>剖面线有 {length:,.0f} m 位于地图之外，已留空。</translation></message>
<message><source>{method}: accuracy {accuracy:.3f} ± {error:.3f}, Rand index {rand:.3f}, Brier score {brier:.3f}.</source>
  <translation>{method}：准确率 {accuracy:.3f} ± {error:.3f}，兰德指数 {rand:.3f}，Brier 评分 {brier:.3f}。</translation></message>
<message><source>{missing} of the previous run's {count} samples are missing now. Give the earlier samples as well as the new ones, or leave “Previous run” unset.</source>
  <translation>上次运行的 {count} 个样本中现缺少 {missing} 个。请同时提供先前的样本和新样本，或不设置“先前的运行”。</translation></message>
<message><source>{names} would stand for two of the run's predictors. Check “Paired predictors”.</source>
  <translation>{names} 将同时代表该运行的两个预测变量。请检查“配对的预测变量”。</translation></message>
<message><source>{names}: this alone predicts nearly every sample, which suggests target leakage. If it was made from these samples or from the same map, the accuracy is overstated: leave it out.</source>
  <translation>{names}：仅凭此项即可判定几乎所有样本，可能存在目标泄漏。若它由这些样本或同一幅图生成，则准确率被高估，请将其排除。</translation></message>
<message><source>{name} = {value:.4g} (percentile {percentile:.0f})</source>
  <translation>{name} = {value:.4g}（百分位 {percentile:.0f}）</translation></message>
<message><source>{name} and {other} lie side by side. If they are tiles of one image, merge them (Build Virtual Raster). If they are different predictors, set “Fill gaps”.</source>
  <translation>{name} 与 {other} 彼此相邻。若为同一影像的分幅，请先合并（构建虚拟栅格）。若为不同的预测变量，请启用“填补空缺”。</translation></message>
<message><source>{name} cannot be opened. If it is a Geosoft grid, export it as a GeoTIFF of values or as ER Mapper .ers.</source>
  <translation>无法打开 {name}。若为 Geosoft 网格，请导出为数值 GeoTIFF 或 ER Mapper .ers。</translation></message>
<message><source>{name} cannot be read without {partner}. Put that file beside it.</source>
  <translation>缺少 {partner}，无法读取 {name}。请将该文件放在同一文件夹中。</translation></message>
<message><source>{name} does not overlap {other}. Check the CRS of both.</source>
  <translation>{name} 与 {other} 不重叠。请检查两者的坐标参照系。</translation></message>
<message><source>{name} has a flat area of 0, 255 or 999 with samples on it, which is taken for data. If it is fill, declare it as NoData and set “Fill gaps”.</source>
  <translation>{name} 有一片值为 0、255 或 999 的区域，其上有样本，因此视为数据。如果它是填充值，请将其声明为 NoData 并设置“填补空缺”。</translation></message>
<message><source>{name} has cells of {size:.4g} m, and the earlier run derived its predictors from cells of {earlier_size:.4g} m. They are smoother here, so use a finer raster if there is one.</source>
  <translation>{name} 的像元为 {size:.4g} m，而先前的运行由 {earlier_size:.4g} m 的像元派生预测变量。此处的结果更平滑，如有更精细的栅格，请改用它。</translation></message>
<message><source>{name} has data in too few cells of the area to be mapped from. Give its other cells a value, such as 0, choose a smaller extent, or leave it out.</source>
  <translation>{name} 在该区域内有数据的像元太少，无法用于制图。请给其余像元赋值（如 0）、选择更小的范围，或不使用它。</translation></message>
<message><source>{name} has no CRS, and is taken to be in that of {other}.</source>
  <translation>{name} 没有坐标参照系，视为与 {other} 相同。</translation></message>
<message><source>{name} has no CRS, and its extent does not match that of {other}. Give it its CRS.</source>
  <translation>{name} 没有坐标参照系，且范围与 {other} 不符。请为其指定坐标参照系。</translation></message>
<message><source>{name} has no band of ordinary measurements.</source>
  <translation>{name} 没有普通测量值波段。</translation></message>
<message><source>{name} has no band {band}.</source>
  <translation>{name} 没有波段 {band}。</translation></message>
<message><source>{name} has no heights within the map. Choose an elevation model that covers it.</source>
  <translation>{name} 在图幅范围内没有高程。请选择覆盖该范围的高程模型。</translation></message>
<message><source>{name} has no position on the ground. Georeference it first.</source>
  <translation>{name} 没有地理位置。请先配准。</translation></message>
<message><source>{name} has {count:,} values, up to {largest:,.0f}. A categorical predictor can have {limit:,} codes, up to {code:,}. Renumber it, or list it under “Continuous predictors” instead.</source>
  <translation>{name} 有 {count:,} 个取值，最大为 {largest:,.0f}。分类型预测变量最多可有 {limit:,} 个代码，最大为 {code:,}。请重新编号，或改列入“连续型预测变量”。</translation></message>
<message><source>{name} holds several rasters. Give one of them, such as {example}</source>
  <translation>{name} 含有多个栅格。请指定其中一个，例如 {example}</translation></message>
<message><source>{name} is a vector layer or a table, not a raster. Rasterize it first.</source>
  <translation>{name} 是矢量图层或表格，不是栅格。请先栅格化。</translation></message>
<message><source>{name} is confined to codes of {predictor} that are rare or absent in the area.</source>
  <translation>{name} 被限定于 {predictor} 中在本区少见或不存在的代码。</translation></message>
<message><source>{name} is damaged, or holds no raster. Unpack it to see.</source>
  <translation>{name} 已损坏或不含栅格。请解压后查看。</translation></message>
<message><source>{name} is empty. Copy or export it again.</source>
  <translation>{name} 为空。请重新复制或导出。</translation></message>
<message><source>{name} is in the run folder, and its layout in the project.</source>
  <translation>{name} 位于运行文件夹中，其布局位于工程中。</translation></message>
<message><source>{name} is in {unit} here, and was in {earlier_unit} in the earlier run. Convert it or, if these are the same unit, enter predictors under “Drop”.</source>
  <translation>{name} 在此处的单位是 {unit}，而在先前的运行中是 {earlier_unit}。请换算；若两者是同一单位，请在“不继承”中填入 predictors。</translation></message>
<message><source>{name} is not {value}</source>
  <translation>{name} 不是 {value}</translation></message>
<message><source>{name} is on a local grid, in another unit than {other}. Give it its CRS.</source>
  <translation>{name} 使用局部坐标网格，单位与 {other} 不同。请为其指定坐标参照系。</translation></message>
<message><source>{name} is only a part of a raster. Give the main file beside it, such as its .tif, .bil or .sdat.</source>
  <translation>{name} 只是栅格的一部分。请指定其旁边的主文件，如 .tif、.bil 或 .sdat。</translation></message>
<message><source>{name} is placed by control points, a sensor model or arrays of coordinates, not on a regular grid. Warp it first (Raster, Projections, Warp; or gdalwarp).</source>
  <translation>{name} 通过控制点、传感器模型或坐标数组定位，而非规则网格。请先进行变形（栅格、投影、变形；或 gdalwarp）。</translation></message>
<message><source>{name} is under both “{option}” and “{other_option}”. Remove it from one.</source>
  <translation>{name} 同时列在“{option}”和“{other_option}”中。请从其中一项移除。</translation></message>
<message><source>{name} is {value}</source>
  <translation>{name} 是 {value}</translation></message>
<message><source>{name} needs at least {needed:,.0f} MB, and its disk has {free:,.0f} MB free. Make room, or set a larger cell size.</source>
  <translation>{name} 至少需要 {needed:,.0f} MB，而磁盘只剩 {free:,.0f} MB。请腾出空间或增大像元。</translation></message>
<message><source>{name} will be a GeoTIFF. Give it a name that ends in .tif.</source>
  <translation>{name} 将是 GeoTIFF。请使用以 .tif 结尾的名称。</translation></message>
<message><source>{name}, {area} mapped:</source>
  <translation>{name}，已成图 {area}：</translation></message>
<message><source>{number} of {count}. Accepted: {accepted}. Rejected: {rejected}.</source>
  <translation>第 {number} 处，共 {count} 处。已接受：{accepted}。已拒绝：{rejected}。</translation></message>
<message><source>{old} → {new}: {area}, with a mean probability of {probability:.0%}.</source>
  <translation>{old} → {new}：{area}，平均概率为 {probability:.0%}。</translation></message>
<message><source>{path} cannot be edited. Check your right to write there.</source>
  <translation>无法编辑 {path}。请检查写入权限。</translation></message>
<message><source>{path} comes from a newer Exact Forest. Update the plugin.</source>
  <translation>{path} 来自更新版本的 Exact Forest。请更新插件。</translation></message>
<message><source>{path} exists and is not part of a run. Move it, or choose another folder.</source>
  <translation>{path} 已存在且不属于任何运行。请将其移走或另选文件夹。</translation></message>
<message><source>{path} exists. Add --overwrite to replace it, or choose another place.</source>
  <translation>{path} 已存在。请加 --overwrite 以替换，或另选位置。</translation></message>
<message><source>{path} has a layer {name} that this task did not write. Rename it, or choose another place.</source>
  <translation>{path} 中的图层 {name} 不是本任务写入的。请将其重命名，或选择其他位置。</translation></message>
<message><source>{path} has been replaced or changed since the run in {folder} wrote it. Restore it, or make the map again.</source>
  <translation>{path} 在 {folder} 中的运行写入之后已被替换或修改。请恢复该文件，或重新制图。</translation></message>
<message><source>{path} has entries that this release cannot read: {keys}. Update the plugin, or make the map again.</source>
  <translation>{path} 含有此版本无法读取的条目：{keys}。请更新插件，或重新制图。</translation></message>
<message><source>{path} has the layer {name} already. Add --overwrite to replace it, or choose another file.</source>
  <translation>{path} 中已有图层 {name}。请添加 --overwrite 以替换它，或选择其他文件。</translation></message>
<message><source>{path} holds no edits that can be read. Restore it, or move it away.</source>
  <translation>{path} 中没有可读取的编辑。请恢复该文件或将其移走。</translation></message>
<message><source>{path} holds no section. Choose the output of the task “section”.</source>
  <translation>{path} 中没有剖面。请选择“section”任务的输出。</translation></message>
<message><source>{path} is a section through another map. Draw it again through {folder}.</source>
  <translation>{path} 是另一幅地图的剖面。请在 {folder} 上重新绘制。</translation></message>
<message><source>{path} is already taken by a folder or another output. Choose another name.</source>
  <translation>{path} 已被文件夹或另一输出占用。请另选名称。</translation></message>
<message><source>{path} is an input too. Choose another place for the output.</source>
  <translation>{path} 同时也是输入。请为输出另选位置。</translation></message>
<message><source>{path} is missing or damaged. Restore it, or make the map again.</source>
  <translation>{path} 缺失或已损坏。请恢复该文件或重新成图。</translation></message>
<message><source>{path} is open in QGIS or another program, so it cannot be replaced. Remove its layer from the project, or choose another place.</source>
  <translation>{path} 已在 QGIS 或其他程序中打开，因此无法替换。请从工程中移除其图层，或选择其他位置。</translation></message>
<message><source>{path} unpacks to {size:,.1f} GiB, and the limit is {limit} GiB. Make the map again.</source>
  <translation>{path} 解压后为 {size:,.1f} GiB，上限为 {limit} GiB。请重新制图。</translation></message>
<message><source>{share:.0%} of the held-out cells come from lines or polygons that are soft data, so the scores partly measure agreement with those. Compare methods on separate test samples for a fair score.</source>
  <translation>留出像元中有 {share:.0%} 来自作为软数据的线或面，因此得分在一定程度上衡量的是与它们的一致程度。要得到公正的得分，请用单独的检验样本比较方法。</translation></message>
<message><source>{share:.1%} of the map changed class ({cells:,} cells).</source>
  <translation>全图 {share:.1%} 的类别发生变化（{cells:,} 个像元）。</translation></message>
<message><source>{share:.1%} of the old map is redrawn. Polygons of change: {count:,}.</source>
  <translation>旧图的 {share:.1%} 已重绘。变化多边形：{count:,} 个。</translation></message>
<message><source>{table} has the column “{field}”, and none called {heading}. Call it {heading} to use it, or notes to leave it unread.</source>
  <translation>{table} 有“{field}”列，但没有名为 {heading} 的列。要使用它，请改名为 {heading}；不需读取则改名为 notes。</translation></message>
<message><source>{trees} boosted models, each on a bootstrap sample.</source>
  <translation>{trees} 个提升模型，各基于一个自助样本。</translation></message>
<message><source>“Aim at a contact” needs two different classes, but has: {names}.</source>
  <translation>“针对某一界线”需要两个不同的类别，但当前为：{names}。</translation></message>
<message><source>“Block size” applies only to block folds, not to {folds}. Leave it unset, or choose “blocks”.</source>
  <translation>“区块大小”仅适用于区块分折，不适用于 {folds}。请不要设置，或选择“blocks”。</translation></message>
<message><source>“Bottom depth” is {bottom:g}, but must be greater than “Top depth”, which is {top:g}.</source>
  <translation>“底部深度”为 {bottom:g}，但必须大于“顶部深度”（{top:g}）。</translation></message>
<message><source>“Bounds” needs two numbers, the lower one first, but it is: {bounds}.</source>
  <translation>“取值范围”需要两个数，较小的在前，当前为：{bounds}。</translation></message>
<message><source>“Dips of 0” does not apply to dips from the vertical. Leave it unset.</source>
  <translation>“倾角为 0”不适用于从铅垂线起算的角度。请不要设置。</translation></message>
<message><source>“Drop” cannot be “{value}”. Give the name of an inherited option, such as missing_values, or in an update one layer of evidence, such as contacts=monday.gpkg.</source>
  <translation>“不继承”不能是“{value}”。请给出所继承选项的名称（如 missing_values），或在更新时给出一个证据图层（如 contacts=monday.gpkg）。</translation></message>
<message><source>“Drop” needs a “Previous run”. Choose one, or leave the option unset.</source>
  <translation>“不继承”需要“先前的运行”。请选择一个，或不设置该选项。</translation></message>
<message><source>“Fields of the further layers” needs one field for each of the {count} further layers.</source>
  <translation>“其他图层的字段”需为 {count} 个其他图层各指定一个字段。</translation></message>
<message><source>“Fields of the polygon predictors” needs one field for each of the {count} polygon layers.</source>
  <translation>“多边形预测变量的字段”需要为 {count} 个多边形图层各指定一个字段。</translation></message>
<message><source>“Hole columns” needs one heading, or one for each of the {count} tables, but has: {headings}.</source>
  <translation>“钻孔列”需要一个列名，或为 {count} 个表各给一个，但实际为：{headings}。</translation></message>
<message><source>“Points to connect” needs 2 to {limit} points, and {layer} has {count:,}. Select some of them.</source>
  <translation>“要判断连通的点”需要 2 至 {limit} 个点，而 {layer} 有 {count:,} 个。请选择其中一部分。</translation></message>
<message><source>“Realisations” needs “Write the realisations”. Turn that on, or leave the option unset.</source>
  <translation>“实现”需要“输出各次实现”。请开启该项，或不设置此选项。</translation></message>
<message><source>“Roles of soft data” needs a “Role field”. Choose one.</source>
  <translation>“软数据的作用值”需要“作用字段”。请选择一个。</translation></message>
<message><source>“Roles of the layers” needs one of binding, training or auto for each of the {count} layers, but it is: {roles}.</source>
  <translation>“各图层的作用”需为 {count} 个图层各指定 binding、training 或 auto 之一，当前为：{roles}。</translation></message>
<message><source>“Share fields” needs two or more different fields, but it is: {fields}.</source>
  <translation>“比例字段”需要两个或更多不同的字段，但实际为：{fields}。</translation></message>
<message><source>“Soil texture” needs three fields, for sand, silt and clay, but they are: {fields}.</source>
  <translation>“土壤质地”需要砂粒、粉粒和黏粒三个字段，但实际为：{fields}。</translation></message>
<message><source>“Stops” is {count}, but a route takes at most {limit}. Ask for fewer.</source>
  <translation>“观测点数”为 {count}，但一条路线最多 {limit} 个。请减少数量。</translation></message>
<message><source>“Trees” is {count}, but a map of values takes {minimum} to {maximum} trees.</source>
  <translation>“树的数量”为 {count}，但数值图需要 {minimum} 到 {maximum} 棵树。</translation></message>
<message><source>“Use all samples as neighbours” needs “Neighbour weights” to be inverse-square and “Nearest neighbours” to be unset.</source>
  <translation>“以全部样本为近邻”要求“近邻权重”为 inverse-square，且不设置“近邻数”。</translation></message>
<message><source>“Use all samples as neighbours” takes up to {limit} samples, and there are {count}. Turn it off.</source>
  <translation>“以全部样本为近邻”最多支持 {limit} 个样本，而现有 {count} 个。请关闭该选项。</translation></message>
<message><source>“Value fields” needs from 2 to {limit} different fields, but it is: {fields}.</source>
  <translation>“数值字段”需要 2 到 {limit} 个不同的字段，但实际为：{fields}。</translation></message>
<message><source>“only_on” in the class table applies only to {applies}. Empty it, or change the method.</source>
  <translation>类别表的“only_on”仅适用于 {applies}。请将其清空，或更换方法。</translation></message>
<message><source>“{crs}” is not a CRS. Give a code such as EPSG:4326.</source>
  <translation>“{crs}”不是坐标参照系。请给出 EPSG:4326 之类的代码。</translation></message>
<message><source>“{crs}” is not an EPSG code</source>
  <translation>“{crs}”不是 EPSG 代码</translation></message>
<message><source>“{field}” can be in metres or in feet, and the samples depend on which. Set “Unit of depths”.</source>
  <translation>“{field}”的单位可能是米或英尺，样本取决于此。请设置“深度单位”。</translation></message>
<message><source>“{field}” has fewer than two different values in the area. Choose another field.</source>
  <translation>“{field}”在区内的不同取值少于两个。请另选字段。</translation></message>
<message><source>“{field}” has only censored values in the area, such as &lt;0.5 or &gt;1000. Add samples with measured values.</source>
  <translation>“{field}”在该区域内只有删失值，例如 &lt;0.5 或 &gt;1000。请添加带有实测值的样本。</translation></message>
<message><source>“{field}” has the same share in every sampled cell. Leave it out, or add samples.</source>
  <translation>“{field}”在所有已采样像元中的比例都相同。请去掉它，或增加样本。</translation></message>
<message><source>“{field}” has {classes} classes, and the limit is {limit}. Group them in a class table.</source>
  <translation>“{field}”有 {classes} 个类别，上限为 {limit}。请用类别表归并。</translation></message>
<message><source>“{field}” has {classes} different values in {count} samples, like an id or a measurement. Choose another field, group them in a class table, or cut them by quantiles or at breaks.</source>
  <translation>“{field}”在 {count} 个样本中有 {classes} 个不同取值，像是编号或测量值。请另选字段，用类别表归并，或按分位数或断点分级。</translation></message>
<message><source>“{field}” is outside the bounds {lower} to {upper} in {count} sampled cells, such as {value}. Widen the bounds, or correct the samples.</source>
  <translation>“{field}”在 {count} 个采样像元中超出取值范围 {lower} 至 {upper}，例如 {value}。请放宽取值范围或更正样本。</translation></message>
<message><source>“{field}” is {value} in {count} rows, and is taken as measured. See “Values that mean missing”.</source>
  <translation>“{field}”有 {count} 行为 {value}，按实测值处理。参见“表示缺失的值”。</translation></message>
<message><source>“{field}” of {layer} has {count:,} values, and a categorical predictor needs under {limit:,}. Choose another field, or clip the layer to the area.</source>
  <translation>{layer} 的“{field}”有 {count:,} 个值，而分类型预测变量须少于 {limit:,} 个。请选择其他字段，或将图层裁剪到研究区。</translation></message>
<message><source>“{layer}” could not be copied for the run: {cause}</source>
  <translation>无法为本次运行复制“{layer}”：{cause}</translation></message>
<message><source>“{layer}” has edits that are not in the map.</source>
  <translation>“{layer}”有未纳入地图的编辑。</translation></message>
<message><source>“{layer}” has edits that are not in the map. They stay in {path}, but new polygons and sheets will not have them. Continue?</source>
  <translation>“{layer}”有未纳入地图的编辑。它们保留在 {path} 中，但新的多边形和图幅不会包含它们。是否继续？</translation></message>
<message><source>“{layer}” has unsaved edits. Save them, and take changed units into the map?</source>
  <translation>“{layer}”有未保存的编辑。是否保存，并将改变的单元纳入地图？</translation></message>
<message><source>“{layer}” is a web or virtual layer, not a raster file. Save its values as a GeoTIFF (Export, Save As, Raw data) and use that.</source>
  <translation>“{layer}”是网络图层或虚拟图层，不是栅格文件。请将其数值保存为 GeoTIFF（导出、另存为、原始数据）后再使用。</translation></message>
<message><source>“{layer}” is categorical, since it has a palette or an attribute table.</source>
  <translation>“{layer}”带有调色板或属性表，因此视为分类型。</translation></message>
<message><source>“{layer}” is unavailable, or the wrong kind of layer for “{option}”. Repair its source, or choose another.</source>
  <translation>“{layer}”不可用，或不是“{option}”所需的图层类型。请修复其数据源，或另选图层。</translation></message>
<message><source>“{option}” applies only to {applies}, not to {chosen}. Leave it unset, or change the method.</source>
  <translation>“{option}”仅适用于 {applies}，不适用于 {chosen}。请不要设置，或更换方法。</translation></message>
<message><source>“{option}” cannot be “{value}”. Choose from: {choices}.</source>
  <translation>“{option}”不能为“{value}”。可选：{choices}。</translation></message>
<message><source>“{option}” cannot be “{value}”. Write numbers with a decimal point and spaces between them.</source>
  <translation>“{option}”不能为“{value}”。数字请使用小数点，并以空格分隔。</translation></message>
<message><source>“{option}” cannot be “{value}”. {help}</source>
  <translation>“{option}”不能是“{value}”。{help}</translation></message>
<message><source>“{option}” does not apply to the prospectivity map in {folder}. Leave it unset.</source>
  <translation>“{option}”不适用于 {folder} 中的成矿远景图。请勿设置。</translation></message>
<message><source>“{option}” does not apply to {take}. Leave it unset, or change “Take”.</source>
  <translation>“{option}”不适用于 {take}。请留空，或更改“提取内容”。</translation></message>
<message><source>“{option}” is for a class map, and {folder} holds a map of values. Leave it unset.</source>
  <translation>“{option}”用于类别图，而 {folder} 中是数值图。请勿设置。</translation></message>
<message><source>“{option}” is for a map of values, and {folder} holds a class map. Leave it unset.</source>
  <translation>“{option}”用于数值图，而 {folder} 中是类别图。请勿设置。</translation></message>
<message><source>“{option}” is for a prospectivity map, and {folder} holds none. Leave it unset.</source>
  <translation>“{option}”用于成矿远景图，而 {folder} 中没有成矿远景图。请勿设置。</translation></message>
<message><source>“{option}” is {value}, but must lie between {minimum:g} and {maximum:g}.</source>
  <translation>“{option}”为 {value}，但须介于 {minimum:g} 和 {maximum:g} 之间。</translation></message>
<message><source>“{option}” must be a plain file name, not a table or a database. Name a GeoPackage itself, such as field.gpkg, to add layers to it.</source>
  <translation>“{option}”必须是普通文件名，不能是表或数据库。要向 GeoPackage 添加图层，请直接给出其文件名，例如 field.gpkg。</translation></message>
<message><source>“{option}” needs a column. In the class table, number the units under “order”.</source>
  <translation>“{option}”需要地层柱。请在类别表的“order”列中为单元编号。</translation></message>
<message><source>“{option}” needs a layer under “{layer}”. Choose one, or leave the option unset.</source>
  <translation>“{option}”需要在“{layer}”中指定图层。请选择图层，或不设置此选项。</translation></message>
<message><source>“{option}” needs a “Line of section”. Give one, or leave the option unset.</source>
  <translation>“{option}”需要“剖面线”。请提供剖面线，或不设置该选项。</translation></message>
<message><source>“{option}” needs the ground's heights. Name their predictor under “{elevation}”.</source>
  <translation>“{option}”需要地面高程。请在“{elevation}”中指定其预测变量。</translation></message>
<message><source>“{option}” needs “{layer}”. Give that layer, or leave the field unset.</source>
  <translation>“{option}”需要“{layer}”。请给出该图层，或不设置该字段。</translation></message>
<message><source>“{pair}” must read OLD=NEW, where OLD is one of the run's predictors: {names}.</source>
  <translation>“{pair}”须写作 旧名=新名，其中旧名是该运行的预测变量之一：{names}。</translation></message>
<message><source>“{text}” is no geometry. Give WKT in the map's CRS, such as POINT(512300 7510200).</source>
  <translation>“{text}”不是几何图形。请给出地图坐标参照系下的 WKT，例如 POINT(512300 7510200)。</translation></message>
<message><source>“{value}” is not an extent. Write west,east,south,north and the CRS, such as [EPSG:4326].</source>
  <translation>“{value}”不是有效的范围。请写成 西,东,南,北 并加上坐标系，例如 [EPSG:4326]。</translation></message>
</context>
</TS>

<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- Translated by a language model and not reviewed by a native speaker. Corrections are welcome. -->
<TS version="2.1" language="es">
<context><name>exactforest</name>
<message><source>(dip direction not stated)</source>
  <translation>(sentido de buzamiento no indicado)</translation></message>
<message><source>(interpreted, not measured)</source>
  <translation>(interpretada, no medida)</translation></message>
<message><source>(marks on the hanging wall)</source>
  <translation>(marcas en el bloque de techo)</translation></message>
<message><source>1. Data</source>
  <translation>1. Datos</translation></message>
<message><source>2. Evidence</source>
  <translation>2. Evidencia</translation></message>
<message><source>3. The map</source>
  <translation>3. El mapa</translation></message>
<message><source>4. Edit</source>
  <translation>4. Editar</translation></message>
<message><source>5. Export</source>
  <translation>5. Exportar</translation></message>
<message><source>60 to 80%</source>
  <translation>60 a 80 %</translation></message>
<message><source>80% or more</source>
  <translation>80 % o más</translation></message>
<message><source>A CSV file with the columns name and unit, which gives the old map's units the prediction's names.</source>
  <translation>Un archivo CSV con las columnas name y unit, que da a las unidades del mapa antiguo los nombres de la predicción.</translation></message>
<message><source>A CSV file with the columns name, unit, colour, role (binding, training or ignored) and order.</source>
  <translation>Un archivo CSV con las columnas name, unit, colour, role (binding, training o ignored) y order.</translation></message>
<message><source>A GeoPackage in which x is metres along the line, and y is elevation in metres.</source>
  <translation>Un GeoPackage en el que x son metros a lo largo de la línea e y es la cota en metros.</translation></message>
<message><source>A GeoPackage of polygons with both classes and the area.</source>
  <translation>Un GeoPackage de polígonos con ambas clases y la superficie.</translation></message>
<message><source>A GeoPackage with every hole and its status.</source>
  <translation>Un GeoPackage con cada sondeo y su estado.</translation></message>
<message><source>A GeoPackage with the layers units and contacts, and any faults; or targets, for a map of values.</source>
  <translation>Un GeoPackage con las capas units y contacts, y las fallas que haya; o targets, para un mapa de valores.</translation></message>
<message><source>A GeoPackage with the polygons, a table of their statistics, and any connections.</source>
  <translation>Un GeoPackage con los polígonos, una tabla de sus estadísticas y las conexiones, si las hay.</translation></message>
<message><source>A GeoPackage, or a GPX file for a GPS receiver.</source>
  <translation>Un GeoPackage, o un archivo GPX para un receptor GPS.</translation></message>
<message><source>A GeoTIFF with one named band for each.</source>
  <translation>Un GeoTIFF con una banda con nombre para cada uno.</translation></message>
<message><source>A GeoTIFF with the elevation of each contact and its standard deviation, in metres. It needs no line.</source>
  <translation>Un GeoTIFF con la cota de cada contacto y su desviación típica, en metros. No necesita línea.</translation></message>
<message><source>A PNG, SVG or PDF file; by default a PNG file beside the section.</source>
  <translation>Un archivo PNG, SVG o PDF; por defecto, un PNG junto al corte.</translation></message>
<message><source>A cluster needs the package “distributed”. Install it, or set no scheduler.</source>
  <translation>Un clúster necesita el paquete «distributed». Instálelo o no defina planificador.</translation></message>
<message><source>A contact is defined where it was observed or samples bracket it, and otherwise graded by the confidence of the prediction.</source>
  <translation>Un contacto es definido donde se observó o hay muestras a ambos lados; si no, se clasifica según la seguridad de la predicción.</translation></message>
<message><source>A contact or a fault is a line. Draw one with two vertices or more.</source>
  <translation>Un contacto o una falla es una línea. Dibuje una con dos vértices o más.</translation></message>
<message><source>A contact parts two classes. Name a different one on each side.</source>
  <translation>Un contacto separa dos clases. Indique una distinta a cada lado.</translation></message>
<message><source>A decision tree (CART), pruned by cross-validation. Rules: {rules}.</source>
  <translation>Un árbol de decisión (CART), podado por validación cruzada. Reglas: {rules}.</translation></message>
<message><source>A decision tree (cart), Fisher's discriminant, or nearest neighbours (knn).</source>
  <translation>Un árbol de decisión (cart), el discriminante de Fisher o vecinos más cercanos (knn).</translation></message>
<message><source>A dip lies from 0 to 90, also for overturned beds, and may be followed by a compass point: 40 SE.</source>
  <translation>Un buzamiento va de 0 a 90, también en capas invertidas, y puede ir seguido de un punto cardinal: 40 SE.</translation></message>
<message><source>A direction is an azimuth from 0 to 360, a bearing such as N30W, or a compass point in N, E, S, W.</source>
  <translation>Una dirección es un azimut de 0 a 360, un rumbo como N30W o un punto cardinal escrito con N, E, S, W.</translation></message>
<message><source>A field that says whether a sample is hard data (yes, 1, binding or blank) or soft data (no, 0, training).</source>
  <translation>Un campo que indica si una muestra es un dato duro (yes, 1, binding o vacío) o un dato blando (no, 0, training).</translation></message>
<message><source>A number of bins needs equal-width or equal-frequency binning, but “Binning” is {binning}.</source>
  <translation>Un número de intervalos requiere discretización de igual anchura o frecuencia, pero «Discretización» es {binning}.</translation></message>
<message><source>A numeric field that is cut into classes has no alternatives or shares. Leave them unset.</source>
  <translation>Un campo numérico que se corta en clases no tiene alternativas ni proporciones. Déjelas sin definir.</translation></message>
<message><source>A prediction, not a survey: Exact Forest {version}, method “{method}”, cells of {width} × {height} m.</source>
  <translation>Una predicción, no un levantamiento: Exact Forest {version}, método «{method}», celdas de {width} × {height} m.</translation></message>
<message><source>A quadrant is a compass point in N, E, S, W, such as SW.</source>
  <translation>Un cuadrante es un punto cardinal escrito con N, E, S, W, como SW.</translation></message>
<message><source>A radius of {radius:g} m reaches more than the limit of {limit:,} cells. Choose a smaller one.</source>
  <translation>Un radio de {radius:g} m abarca más del límite de {limit:,} celdas. Elija uno menor.</translation></message>
<message><source>A random forest of {trees} trees. Cross-validation chose {predictors_per_split} predictors per split, a sample fraction of {sample_fraction:.2g} and a leaf size of {leaf_size}.</source>
  <translation>Un bosque aleatorio de {trees} árboles. La validación cruzada eligió {predictors_per_split} predictores por división, una fracción de muestreo de {sample_fraction:.2g} y un tamaño de hoja de {leaf_size}.</translation></message>
<message><source>A random forest of {trees} trees. Cross-validation chose {predictors_per_split} predictors per split, a sample fraction of {sample_fraction:g} and a leaf size of {leaf_size}.</source>
  <translation>Un bosque aleatorio de {trees} árboles. La validación cruzada eligió {predictors_per_split} predictores por división, una fracción de muestreo de {sample_fraction:g} y un tamaño de hoja de {leaf_size}.</translation></message>
<message><source>A raster that marks the cells whose predictors are unlike anything sampled.</source>
  <translation>Un ráster que marca las celdas cuyos predictores no se parecen a nada muestreado.</translation></message>
<message><source>A raster whose cells, extent and CRS the map takes. By default, the predictor with the median cell size.</source>
  <translation>Un ráster cuyas celdas, extensión y SRC adopta el mapa. Por defecto, el predictor con el tamaño de celda mediano.</translation></message>
<message><source>A raster with one band for each part of each realisation, which honours all hard data.</source>
  <translation>Un ráster con una banda por cada parte de cada realización, que respeta todos los datos duros.</translation></message>
<message><source>A raster with one band per realisation, each of which honours all hard data.</source>
  <translation>Un ráster con una banda por realización, cada una fiel a todos los datos duros.</translation></message>
<message><source>A reading of bedding is one point. Give it as POINT(x y).</source>
  <translation>Una medida de estratificación es un solo punto. Indíquela como POINT(x y).</translation></message>
<message><source>A regression forest of {trees} trees. Cross-validation chose a leaf size of {leaf_size}.</source>
  <translation>Un bosque de regresión de {trees} árboles. La validación cruzada eligió un tamaño de hoja de {leaf_size}.</translation></message>
<message><source>A route needs both a start, as X and Y in the map's CRS, and a length (--distance).</source>
  <translation>Una ruta necesita un inicio, como X e Y en el SRC del mapa, y una longitud (--distance).</translation></message>
<message><source>A second run, in the subfolder bedrock, without the units that the class table marks as cover.</source>
  <translation>Una segunda ejecución, en la subcarpeta bedrock, sin las unidades que la tabla de clases marca como cobertera.</translation></message>
<message><source>A section needs a stratigraphic column. Order the units in the class table, and run again.</source>
  <translation>Un corte necesita una columna estratigráfica. Ordene las unidades en la tabla de clases y vuelva a ejecutar.</translation></message>
<message><source>A section needs heights. Choose the predictor under “Elevation”, and run again.</source>
  <translation>Un corte necesita cotas. Elija el predictor en «Elevación» y vuelva a ejecutar.</translation></message>
<message><source>A spatial multinomial logit. Cross-validation chose a latent field with a range of {range:,.0f} m and a standard deviation of {standard_deviation:g}.</source>
  <translation>Un logit multinomial espacial. La validación cruzada eligió un campo latente con un alcance de {range:,.0f} m y una desviación estándar de {standard_deviation:g}.</translation></message>
<message><source>A support vector machine. Cross-validation chose a linear kernel, C = {cost:g}.</source>
  <translation>Una máquina de vectores de soporte. La validación cruzada eligió un núcleo lineal, C = {cost:g}.</translation></message>
<message><source>A support vector machine. Cross-validation chose a radial kernel, γ = {gamma:.3g}, C = {cost:g}.</source>
  <translation>Una máquina de vectores de soporte. La validación cruzada eligió un núcleo radial, γ = {gamma:.3g}, C = {cost:g}.</translation></message>
<message><source>A table or layer with one row per unit and its class.</source>
  <translation>Una tabla o capa con una fila por unidad y su clase.</translation></message>
<message><source>A table with a hole, a depth, an azimuth and a dip in each row.</source>
  <translation>Una tabla con un sondeo, una profundidad, un acimut y una inclinación en cada fila.</translation></message>
<message><source>A table with a hole, a from and a to depth in each row.</source>
  <translation>Una tabla con un sondeo y las profundidades desde y hasta en cada fila.</translation></message>
<message><source>A table with the same predictor fields. By default, the rows of the first table that have no class.</source>
  <translation>Una tabla con los mismos campos predictores. Por defecto, las filas sin clase de la primera tabla.</translation></message>
<message><source>A table's easting or longitude, if its name is unusual.</source>
  <translation>La coordenada este o longitud de una tabla, si su nombre es poco habitual.</translation></message>
<message><source>A table's northing or latitude, if its name is unusual.</source>
  <translation>La coordenada norte o latitud de una tabla, si su nombre es poco habitual.</translation></message>
<message><source>A target is connected ground from percentile {percentile:g}, at least {distance:,.0f} m from a known occurrence. The drivers are the inputs that raise the score of its highest cell most, each with its share. Correlated predictors divide their share.</source>
  <translation>Un blanco es terreno conexo desde el percentil {percentile:g}, a {distance:,.0f} m o más de un indicio conocido. Los factores son las entradas que más elevan la puntuación de su celda más alta, cada una con su proporción. Los predictores correlacionados se reparten su proporción.</translation></message>
<message><source>AND</source>
  <translation>Y</translation></message>
<message><source>Above {cutoff}: {expected} expected, P10 to P90 {p10} to {p90}.</source>
  <translation>Por encima de {cutoff}: {expected} esperados, de P10 a P90 entre {p10} y {p90}.</translation></message>
<message><source>Above {threshold:.9g}: {target}. Otherwise: {rest}.</source>
  <translation>Por encima de {threshold:.9g}: {target}. Si no: {rest}.</translation></message>
<message><source>Accept</source>
  <translation>Aceptar</translation></message>
<message><source>Accessible ground</source>
  <translation>Terreno accesible</translation></message>
<message><source>Accuracy</source>
  <translation>Exactitud</translation></message>
<message><source>Accuracy was estimated on distance-matched folds, after Linnenbrink and others (2024).</source>
  <translation>La exactitud se estimó con pliegues emparejados por distancia, según Linnenbrink y otros (2024).</translation></message>
<message><source>Add rasters to the project and tick the predictors, or load the example.</source>
  <translation>Añada rásteres al proyecto y marque los predictores, o cargue el ejemplo.</translation></message>
<message><source>Advanced</source>
  <translation>Avanzado</translation></message>
<message><source>After</source>
  <translation>Después</translation></message>
<message><source>Age</source>
  <translation>Edad</translation></message>
<message><source>Aim at a contact</source>
  <translation>Centrarse en un contacto</translation></message>
<message><source>Aim at a unit</source>
  <translation>Centrarse en una unidad</translation></message>
<message><source>Aim at a unit or at a contact, not at both.</source>
  <translation>Céntrese en una unidad o en un contacto, no en ambos.</translation></message>
<message><source>Aim at an area</source>
  <translation>Centrarse en un área</translation></message>
<message><source>All</source>
  <translation>Total</translation></message>
<message><source>All figures are for the natural logarithm of the value.</source>
  <translation>Todas las cifras se refieren al logaritmo natural del valor.</translation></message>
<message><source>All predictors have tiny importance, so the map rests on position: {names}.</source>
  <translation>Todos los predictores tienen una importancia ínfima, así que el mapa se apoya en la posición: {names}.</translation></message>
<message><source>All samples lie in one group or block, so none can be held out. Use smaller ones.</source>
  <translation>Todas las muestras están en un solo grupo o bloque, así que no se puede reservar ninguna. Use otros más pequeños.</translation></message>
<message><source>All samples lie on one side of the cut-off {cutoff}, so its exceedance probabilities are extrapolated. Check that it is in the units of “{field}”.</source>
  <translation>Todas las muestras quedan a un lado de la ley de corte {cutoff}, así que sus probabilidades son extrapoladas. Compruebe que está en las unidades de «{field}».</translation></message>
<message><source>All samples of {layer} lie outside the predictors. {cause}</source>
  <translation>Todas las muestras de {layer} quedan fuera de los predictores. {cause}</translation></message>
<message><source>All usable samples have the class “{name}”, and a map needs two. Check “{field}”, or add samples.</source>
  <translation>Todas las muestras utilizables tienen la clase «{name}» y un mapa necesita dos. Revise «{field}» o añada muestras.</translation></message>
<message><source>All {count} usable occurrences of {layer} lie in one cell. Check their coordinates, add occurrences elsewhere, or choose a smaller “Cell size”.</source>
  <translation>Los {count} indicios utilizables de {layer} están en una sola celda. Revise sus coordenadas, añada indicios en otros lugares o elija un “Tamaño de celda” menor.</translation></message>
<message><source>Along a road</source>
  <translation>Por un camino</translation></message>
<message><source>An azimuth, or a quadrant such as SE beside a strike.</source>
  <translation>Un acimut, o un cuadrante como SE junto a un rumbo.</translation></message>
<message><source>An edit cannot be of the kind “{kind}”. Choose from: {kinds}.</source>
  <translation>Una edición no puede ser del tipo «{kind}». Elija entre: {kinds}.</translation></message>
<message><source>An edit is kept, but not applied. {problem}</source>
  <translation>Se conserva una edición, pero no se aplica. {problem}</translation></message>
<message><source>An estimate is a mean true thickness. It is rough unless bedding or drill holes fix the dips.</source>
  <translation>Una estimación es un espesor real medio. Es aproximada salvo que la estratificación o los sondeos fijen los buzamientos.</translation></message>
<message><source>An unpruned decision tree (CART). Rules: {rules}.</source>
  <translation>Un árbol de decisión (CART) sin podar. Reglas: {rules}.</translation></message>
<message><source>Angles</source>
  <translation>Ángulos</translation></message>
<message><source>Another job is writing {path}. Wait for it to finish, or choose another place.</source>
  <translation>Otra tarea está escribiendo {path}. Espere a que termine o elija otra ubicación.</translation></message>
<message><source>Answer from what is logged, although unlogged ground could change it.</source>
  <translation>Responder con lo registrado, aunque los tramos sin registro pudieran cambiarlo.</translation></message>
<message><source>Apparent dip</source>
  <translation>Buzamiento aparente</translation></message>
<message><source>Applies an earlier run's model to the predictors of a new area, and honours any samples there.</source>
  <translation>Aplica el modelo de una ejecución anterior a los predictores de un área nueva, y respeta las muestras que haya allí.</translation></message>
<message><source>Area</source>
  <translation>Área</translation></message>
<message><source>Area above each cut-off</source>
  <translation>Área por encima de cada ley de corte</translation></message>
<message><source>Area above {cutoff}</source>
  <translation>Área por encima de {cutoff}</translation></message>
<message><source>Area of applicability</source>
  <translation>Área de aplicabilidad</translation></message>
<message><source>Area of each class</source>
  <translation>Superficie de cada clase</translation></message>
<message><source>Area under the curve</source>
  <translation>Área bajo la curva</translation></message>
<message><source>Areas of “{layer}” that are now edits of the map: {count}.</source>
  <translation>Áreas de «{layer}» que ahora son ediciones del mapa: {count}.</translation></message>
<message><source>Areas, volumes and connections need the run's realisations.</source>
  <translation>Las áreas, los volúmenes y las conexiones necesitan las realizaciones de la ejecución.</translation></message>
<message><source>At {scale} the map is {width:,.0f} × {height:,.0f} mm, which does not suit {paper}. Try {fitting}.</source>
  <translation>A {scale} el mapa mide {width:,.0f} × {height:,.0f} mm, lo que no conviene a {paper}. Pruebe {fitting}.</translation></message>
<message><source>Author</source>
  <translation>Autor</translation></message>
<message><source>Automatic</source>
  <translation>Automático</translation></message>
<message><source>Averaged with others in its cell</source>
  <translation>Promediada con otras de su celda</translation></message>
<message><source>Azimuth column</source>
  <translation>Columna de acimut</translation></message>
<message><source>Band</source>
  <translation>Banda</translation></message>
<message><source>Bands to use</source>
  <translation>Bandas que usar</translation></message>
<message><source>Bands: {names}.</source>
  <translation>Bandas: {names}.</translation></message>
<message><source>Barren sites</source>
  <translation>Sitios estériles</translation></message>
<message><source>Barren sites overruled by an occurrence in their cell: {count}.</source>
  <translation>Sitios estériles anulados por un indicio en su celda: {count}.</translation></message>
<message><source>Baseline</source>
  <translation>Referencia</translation></message>
<message><source>Bedding</source>
  <translation>Estratificación</translation></message>
<message><source>Bedding needs a dip from 0 to 90 and a dip direction from 0 to 360 degrees.</source>
  <translation>La estratificación necesita un buzamiento de 0 a 90 y una dirección de buzamiento de 0 a 360 grados.</translation></message>
<message><source>Bedding type field</source>
  <translation>Campo de tipo de estratificación</translation></message>
<message><source>Bedding types</source>
  <translation>Tipos de estratificación</translation></message>
<message><source>Bedding, horizontal</source>
  <translation>Estratificación horizontal</translation></message>
<message><source>Bedding, overturned</source>
  <translation>Estratificación invertida</translation></message>
<message><source>Bedding, vertical</source>
  <translation>Estratificación vertical</translation></message>
<message><source>Bedding, with its dip</source>
  <translation>Estratificación, con su buzamiento</translation></message>
<message><source>Bedrock</source>
  <translation>Sustrato</translation></message>
<message><source>Bedrock, tested only where it was sampled: {bedrock} Surface: {surface}</source>
  <translation>Sustrato, comprobado solo donde se muestreó: {bedrock} Superficie: {surface}</translation></message>
<message><source>Before</source>
  <translation>Antes</translation></message>
<message><source>Bend</source>
  <translation>Quiebro</translation></message>
<message><source>Beneath the cover: {message}</source>
  <translation>Bajo la cobertera: {message}</translation></message>
<message><source>Beside the project</source>
  <translation>Junto al proyecto</translation></message>
<message><source>Best method</source>
  <translation>Mejor método</translation></message>
<message><source>Bias</source>
  <translation>Sesgo</translation></message>
<message><source>Binning</source>
  <translation>Discretización</translation></message>
<message><source>Bins</source>
  <translation>Intervalos</translation></message>
<message><source>Blind test: the earlier map was right at {right} of {count} new samples ({share:.0%}; probably {low:.0%} to {high:.0%} at places like these).</source>
  <translation>Prueba a ciegas: el mapa anterior acertó en {right} de {count} muestras nuevas ({share:.0%}; probablemente entre {low:.0%} y {high:.0%} en lugares así).</translation></message>
<message><source>Block size</source>
  <translation>Tamaño de bloque</translation></message>
<message><source>Bottom depth</source>
  <translation>Profundidad inferior</translation></message>
<message><source>Boundary between classes</source>
  <translation>Límite entre clases</translation></message>
<message><source>Bounds</source>
  <translation>Cotas</translation></message>
<message><source>Brier score</source>
  <translation>Puntuación de Brier</translation></message>
<message><source>By default it is a new file in the run folder.</source>
  <translation>Por defecto es un archivo nuevo en la carpeta de ejecución.</translation></message>
<message><source>By default named like the class field, or class.</source>
  <translation>Por defecto se llama como el campo de clase, o class.</translation></message>
<message><source>By default the field “name”, or else a text field that differs for each feature.</source>
  <translation>Por defecto el campo “name” o, si no existe, un campo de texto distinto en cada objeto.</translation></message>
<message><source>By default, named as in the earlier run.</source>
  <translation>Por defecto, con el mismo nombre que en la ejecución anterior.</translation></message>
<message><source>By inverse squared distance (for values, Shepard's method), or equal, as in a vote.</source>
  <translation>Por el inverso de la distancia al cuadrado (para valores, el método de Shepard) o iguales, como en una votación.</translation></message>
<message><source>CRS of the samples</source>
  <translation>SRC de las muestras</translation></message>
<message><source>Calibration error</source>
  <translation>Error de calibración</translation></message>
<message><source>Cancel</source>
  <translation>Cancelar</translation></message>
<message><source>Cancelled.</source>
  <translation>Cancelado.</translation></message>
<message><source>Cancelling…</source>
  <translation>Cancelando…</translation></message>
<message><source>Cannot read {name}: {reason}. Check that the file is there and complete.</source>
  <translation>No se puede leer {name}: {reason}. Compruebe que el archivo existe y está completo.</translation></message>
<message><source>Cannot use a file: {reason}. Check its path, and your rights to it.</source>
  <translation>No se puede usar un archivo: {reason}. Compruebe su ruta y sus permisos.</translation></message>
<message><source>Cannot use the CRS of {name}: {reason}. Give the layer its correct CRS.</source>
  <translation>No se puede usar el SRC de {name}: {reason}. Asigne a la capa su SRC correcto.</translation></message>
<message><source>Cannot write the results: {reason}. Check the free space, and close programs that use the files.</source>
  <translation>No se pueden escribir los resultados: {reason}. Compruebe el espacio libre y cierre los programas que usan los archivos.</translation></message>
<message><source>Cannot write {name} in that format. Give it a name that ends in {endings}.</source>
  <translation>No se puede escribir {name} en ese formato. Dele un nombre que termine en {endings}.</translation></message>
<message><source>Cannot write {name}: {reason}. Check the free space and your right to write there.</source>
  <translation>No se puede escribir {name}: {reason}. Compruebe el espacio libre y su permiso de escritura.</translation></message>
<message><source>Categorical</source>
  <translation>Categórico</translation></message>
<message><source>Categorical fields</source>
  <translation>Campos categóricos</translation></message>
<message><source>Categorical predictors</source>
  <translation>Predictores categóricos</translation></message>
<message><source>Categorical, as their files say: {names}. List any measurements under “Continuous predictors”.</source>
  <translation>Categóricos, según sus archivos: {names}. Indique los que sean medidas en «Predictores continuos».</translation></message>
<message><source>Cell size</source>
  <translation>Tamaño de celda</translation></message>
<message><source>Cells of the map</source>
  <translation>Celdas del mapa</translation></message>
<message><source>Cells of {size:g} leave a single cell. Use the units of the CRS, in which {name} has {layer_size:.3g}.</source>
  <translation>Con celdas de {size:g} queda una sola celda. Use las unidades del SRC, en las que {name} tiene {layer_size:.3g}.</translation></message>
<message><source>Cells of {size:g} make a map of {cells:,.0f} cells; the limit for these predictors is {limit:,}. Set a larger cell size, in the units of the CRS, or a smaller extent.</source>
  <translation>Con celdas de {size:g} el mapa tiene {cells:,.0f} celdas; el límite para estos predictores es {limit:,}. Defina un tamaño de celda mayor, en las unidades del SRC, o una extensión menor.</translation></message>
<message><source>Cells where a sample or locked ground overrules an edit: {count}.</source>
  <translation>Celdas en las que una muestra o un terreno bloqueado prevalece sobre una edición: {count}.</translation></message>
<message><source>Cells where evidence was overruled: {count:,}. The results' layer “conflicts” shows them.</source>
  <translation>Celdas donde se desestimó evidencia: {count:,}. La capa «conflicts» de los resultados las muestra.</translation></message>
<message><source>Censored value</source>
  <translation>Valor censurado</translation></message>
<message><source>Censored values in “{field}”: {count:,}. “&lt;x” is taken as half of x, and “&gt;x” as x.</source>
  <translation>Valores censurados en «{field}»: {count:,}. «&lt;x» se toma como la mitad de x, y «&gt;x» como x.</translation></message>
<message><source>Censored: a lower limit</source>
  <translation>Censurado: límite inferior</translation></message>
<message><source>Change</source>
  <translation>Cambio</translation></message>
<message><source>Change the colour…</source>
  <translation>Cambiar el color…</translation></message>
<message><source>Changes to the old map</source>
  <translation>Cambios en el mapa antiguo</translation></message>
<message><source>Check it for what was seen in the field. The rest is interpretation.</source>
  <translation>Márquelo para lo que se vio en el campo. Lo demás es interpretación.</translation></message>
<message><source>Check the inputs</source>
  <translation>Comprobar las entradas</translation></message>
<message><source>Choose a layer of {file}, as in “{file}|layername=NAME”. It has: {layers}.</source>
  <translation>Elija una capa de {file}, como en «{file}|layername=NOMBRE». Contiene: {layers}.</translation></message>
<message><source>Choose a unit, or type a new name:</source>
  <translation>Elija una unidad o escriba un nombre nuevo:</translation></message>
<message><source>Choose at least one method.</source>
  <translation>Elija al menos un método.</translation></message>
<message><source>Choose at least one predictor field, and leave the class field out of them.</source>
  <translation>Elija al menos un campo predictor, sin incluir el campo de clase.</translation></message>
<message><source>Choose at least one predictor.</source>
  <translation>Elija al menos un predictor.</translation></message>
<message><source>Choose the sample layer and its class field.</source>
  <translation>Elija la capa de muestras y su campo de clase.</translation></message>
<message><source>Choosing stops</source>
  <translation>Eligiendo paradas</translation></message>
<message><source>Class</source>
  <translation>Clase</translation></message>
<message><source>Class field</source>
  <translation>Campo de clase</translation></message>
<message><source>Class field of the old map</source>
  <translation>Campo de clase del mapa antiguo</translation></message>
<message><source>Class or value field</source>
  <translation>Campo de clase o de valor</translation></message>
<message><source>Class proportions</source>
  <translation>Proporciones de clases</translation></message>
<message><source>Class table</source>
  <translation>Tabla de clases</translation></message>
<message><source>Classed units</source>
  <translation>Unidades clasificadas</translation></message>
<message><source>Classed units as CSV</source>
  <translation>Unidades clasificadas en CSV</translation></message>
<message><source>Classes</source>
  <translation>Clases</translation></message>
<message><source>Classes of soft data</source>
  <translation>Clases de datos blandos</translation></message>
<message><source>Classes with under three samples: {names}.</source>
  <translation>Clases con menos de tres muestras: {names}.</translation></message>
<message><source>Classify a table</source>
  <translation>Clasificar una tabla</translation></message>
<message><source>Clearly worse</source>
  <translation>Claramente peor</translation></message>
<message><source>Click</source>
  <translation>Clic</translation></message>
<message><source>Click each vertex, and right-click to finish.</source>
  <translation>Haga clic en cada vértice, y clic derecho para terminar.</translation></message>
<message><source>Click the map to see how probable each class is there.</source>
  <translation>Haga clic en el mapa para ver allí la probabilidad de cada clase.</translation></message>
<message><source>Click the map.</source>
  <translation>Haga clic en el mapa.</translation></message>
<message><source>Click two points for their probability of lying in one body.</source>
  <translation>Haga clic en dos puntos para obtener su probabilidad de estar en un mismo cuerpo.</translation></message>
<message><source>Click two points on the map.</source>
  <translation>Haga clic en dos puntos del mapa.</translation></message>
<message><source>Coefficient</source>
  <translation>Coeficiente</translation></message>
<message><source>Collars</source>
  <translation>Bocas de sondeo</translation></message>
<message><source>Columns used in {layer}. {names}.</source>
  <translation>Columnas usadas en {layer}. {names}.</translation></message>
<message><source>Commonest confusions</source>
  <translation>Confusiones más frecuentes</translation></message>
<message><source>Compare methods</source>
  <translation>Comparar métodos</translation></message>
<message><source>Compare methods for values</source>
  <translation>Comparar métodos para valores</translation></message>
<message><source>Compare with the old map</source>
  <translation>Comparar con el mapa antiguo</translation></message>
<message><source>Comparing the maps</source>
  <translation>Comparando los mapas</translation></message>
<message><source>Computing</source>
  <translation>Cálculo</translation></message>
<message><source>Condition a forest's trees, or boosted trees with one member per bootstrap sample.</source>
  <translation>Condicionar los árboles de un bosque, o árboles de boosting con un miembro por muestra bootstrap.</translation></message>
<message><source>Condition each draw by a quadratic program, or by the slower Gibbs sampling.</source>
  <translation>Condicionar cada realización con un programa cuadrático o con el muestreo de Gibbs, más lento.</translation></message>
<message><source>Conditioning range</source>
  <translation>Alcance del condicionamiento</translation></message>
<message><source>Conditioning the earlier model on all samples, without retuning.</source>
  <translation>Condicionando el modelo anterior a todas las muestras, sin reajustarlo.</translation></message>
<message><source>Confidence</source>
  <translation>Confianza</translation></message>
<message><source>Conflicts in the evidence</source>
  <translation>Conflictos en la evidencia</translation></message>
<message><source>Confusion matrix</source>
  <translation>Matriz de confusión</translation></message>
<message><source>Connect</source>
  <translation>Conectar</translation></message>
<message><source>Connecting the points</source>
  <translation>Conectando los puntos</translation></message>
<message><source>Connections</source>
  <translation>Conexiones</translation></message>
<message><source>Contact</source>
  <translation>Contacto</translation></message>
<message><source>Contact surfaces</source>
  <translation>Superficies de contacto</translation></message>
<message><source>Contact tolerance (m)</source>
  <translation>Tolerancia de los contactos (m)</translation></message>
<message><source>Contact, approximate</source>
  <translation>Contacto aproximado</translation></message>
<message><source>Contact, defined</source>
  <translation>Contacto definido</translation></message>
<message><source>Contact, inferred</source>
  <translation>Contacto inferido</translation></message>
<message><source>Contacts</source>
  <translation>Contactos</translation></message>
<message><source>Contacts and painted units cover more than the limit of {limit:,} cells. Give large polygons as an old map, or choose a larger cell size.</source>
  <translation>Los contactos y las unidades pintadas superan el límite de {limit:,} celdas. Dé los polígonos grandes como mapa antiguo, o elija un tamaño de celda mayor.</translation></message>
<message><source>Contacts mapped to a depth of {depth:,g} m: {count}.</source>
  <translation>Contactos cartografiados hasta {depth:,g} m de profundidad: {count}.</translation></message>
<message><source>Contacts that skip a unit of the column: {count} of {total}. See their field skipped_units.</source>
  <translation>Contactos que omiten una unidad de la columna: {count} de {total}. Vea su campo skipped_units.</translation></message>
<message><source>Contacts to map</source>
  <translation>Contactos que cartografiar</translation></message>
<message><source>Contacts ± {std:g} m</source>
  <translation>Contactos ± {std:g} m</translation></message>
<message><source>Contacts, to within {tolerance:,.0f} m: {defined:.0%} defined, {approximate:.0%} approximate, {inferred:.0%} inferred.</source>
  <translation>Contactos, con un margen de {tolerance:,.0f} m: {defined:.0%} definidos, {approximate:.0%} aproximados, {inferred:.0%} inferidos.</translation></message>
<message><source>Continuous predictors</source>
  <translation>Predictores continuos</translation></message>
<message><source>Contour, every {interval}</source>
  <translation>Curva de nivel, cada {interval}</translation></message>
<message><source>Contradicts itself</source>
  <translation>Se contradice</translation></message>
<message><source>Contradicts locked ground</source>
  <translation>Contradice el terreno bloqueado</translation></message>
<message><source>Contribution (%)</source>
  <translation>Contribución (%)</translation></message>
<message><source>Contribution of the evidence</source>
  <translation>Contribución de la evidencia</translation></message>
<message><source>Coordinates are in {crs}. Grid north is up.</source>
  <translation>Las coordenadas están en {crs}. El norte de cuadrícula está arriba.</translation></message>
<message><source>Copying the nearest sample</source>
  <translation>Copiar la muestra más cercana</translation></message>
<message><source>Could not run. {reason}</source>
  <translation>No se pudo ejecutar. {reason}</translation></message>
<message><source>Count</source>
  <translation>N.º</translation></message>
<message><source>Cover</source>
  <translation>Cobertera</translation></message>
<message><source>Cover below the first rock</source>
  <translation>Cobertera bajo la primera roca</translation></message>
<message><source>Cover units</source>
  <translation>Unidades de cobertera</translation></message>
<message><source>Credits</source>
  <translation>Créditos</translation></message>
<message><source>Cross-sections</source>
  <translation>Cortes geológicos</translation></message>
<message><source>Cross-validation pruned every rule, so the tree's prediction is constant. Try another method.</source>
  <translation>La validación cruzada podó todas las reglas, así que la predicción del árbol es constante. Pruebe otro método.</translation></message>
<message><source>Custom CRS</source>
  <translation>SRC personalizado</translation></message>
<message><source>Cut a numeric field into classes at these values. A value on a break goes to the class below.</source>
  <translation>Cortar un campo numérico en clases por estos valores. Un valor igual a un umbral va a la clase inferior.</translation></message>
<message><source>Cut a numeric field into this many classes with equal numbers of samples.</source>
  <translation>Cortar un campo numérico en este número de clases con igual cantidad de muestras.</translation></message>
<message><source>Cut at breaks</source>
  <translation>Cortar en umbrales</translation></message>
<message><source>Cut by quantiles</source>
  <translation>Cortar por cuantiles</translation></message>
<message><source>Cut-off</source>
  <translation>Ley de corte</translation></message>
<message><source>Cut-offs</source>
  <translation>Leyes de corte</translation></message>
<message><source>Cut-offs, if not the run's</source>
  <translation>Leyes de corte, si no son las de la ejecución</translation></message>
<message><source>Cuts a section along a line through a map that has a stratigraphic column and heights, with its faults, dips and holes. It also maps the elevation of contacts, with their standard deviation.</source>
  <translation>Traza un corte a lo largo de una línea en un mapa que tiene columna estratigráfica y cotas, con sus fallas, buzamientos y sondeos. También cartografía la cota de los contactos, con su desviación típica.</translation></message>
<message><source>Cutting the section</source>
  <translation>Calculando el corte</translation></message>
<message><source>Dask scheduler</source>
  <translation>Planificador de Dask</translation></message>
<message><source>Decimal mark</source>
  <translation>Separador decimal</translation></message>
<message><source>Decision tree</source>
  <translation>Árbol de decisión</translation></message>
<message><source>Delete this run…</source>
  <translation>Eliminar esta ejecución…</translation></message>
<message><source>Depth (m)</source>
  <translation>Profundidad (m)</translation></message>
<message><source>Depth or elevation</source>
  <translation>Profundidad o cota</translation></message>
<message><source>Derive</source>
  <translation>Derivar</translation></message>
<message><source>Derive predictors</source>
  <translation>Derivar predictores</translation></message>
<message><source>Derived predictors</source>
  <translation>Predictores derivados</translation></message>
<message><source>Deriving predictors</source>
  <translation>Derivando predictores</translation></message>
<message><source>Description</source>
  <translation>Descripción</translation></message>
<message><source>Dextral fault</source>
  <translation>Falla dextral</translation></message>
<message><source>Difference from {method}, which has the best Brier score</source>
  <translation>Diferencia con {method}, que tiene la mejor puntuación de Brier</translation></message>
<message><source>Differs from the old map</source>
  <translation>Difiere del mapa antiguo</translation></message>
<message><source>Dip</source>
  <translation>Buzamiento</translation></message>
<message><source>Dip column</source>
  <translation>Columna de inclinación</translation></message>
<message><source>Dip direction</source>
  <translation>Dirección de buzamiento</translation></message>
<message><source>Dip direction field</source>
  <translation>Campo de dirección de buzamiento</translation></message>
<message><source>Dip field</source>
  <translation>Campo de buzamiento</translation></message>
<message><source>Dip quadrant</source>
  <translation>Cuadrante de buzamiento</translation></message>
<message><source>Dips</source>
  <translation>Inclinaciones</translation></message>
<message><source>Dips of 0</source>
  <translation>Inclinaciones de 0</translation></message>
<message><source>Disagreement</source>
  <translation>Discrepancias</translation></message>
<message><source>Discriminant score</source>
  <translation>Puntuación discriminante</translation></message>
<message><source>Discriminant threshold</source>
  <translation>Umbral discriminante</translation></message>
<message><source>Distance</source>
  <translation>Distancia</translation></message>
<message><source>Distance (m)</source>
  <translation>Distancia (m)</translation></message>
<message><source>Distance ({unit})</source>
  <translation>Distancia ({unit})</translation></message>
<message><source>Distance from roads (m)</source>
  <translation>Distancia a los caminos (m)</translation></message>
<message><source>Distance to</source>
  <translation>Distancia a</translation></message>
<message><source>Distance to known occurrences</source>
  <translation>Distancia a indicios conocidos</translation></message>
<message><source>Distance to the nearest training sample</source>
  <translation>Distancia a la muestra de entrenamiento más cercana</translation></message>
<message><source>District distance (m)</source>
  <translation>Distancia de distrito (m)</translation></message>
<message><source>Do not prune</source>
  <translation>No podar</translation></message>
<message><source>Does not reach that level</source>
  <translation>No alcanza ese nivel</translation></message>
<message><source>Double-click to group names into a unit.</source>
  <translation>Haga doble clic para agrupar nombres en una unidad.</translation></message>
<message><source>Double-click to open the picture.</source>
  <translation>Haga doble clic para abrir la imagen.</translation></message>
<message><source>Draw</source>
  <translation>Dibujar</translation></message>
<message><source>Draw a cross-section</source>
  <translation>Dibujar un corte geológico</translation></message>
<message><source>Draw a line</source>
  <translation>Dibujar una línea</translation></message>
<message><source>Draw polygons and contacts</source>
  <translation>Dibujar polígonos y contactos</translation></message>
<message><source>Drawing the section</source>
  <translation>Dibujando el corte</translation></message>
<message><source>Drawing the sheet</source>
  <translation>Dibujando la hoja</translation></message>
<message><source>Drawn on {date}.</source>
  <translation>Dibujado el {date}.</translation></message>
<message><source>Drawn polygon</source>
  <translation>Polígono dibujado</translation></message>
<message><source>Draws a class map as a PDF, with its legend, scale, reliability and sources. In a project it also leaves a print layout that you can edit.</source>
  <translation>Dibuja un mapa de clases en PDF, con su leyenda, escala, fiabilidad y fuentes. En un proyecto deja además una composición de impresión editable.</translation></message>
<message><source>Drill intervals</source>
  <translation>Intervalos de sondeo</translation></message>
<message><source>Drop</source>
  <translation>Descartar</translation></message>
<message><source>Drop the rows that lack a value, or impute the known units' median or commonest code.</source>
  <translation>Descartar las filas a las que falta un valor, o imputar la mediana o el código más común de las unidades conocidas.</translation></message>
<message><source>Each bar shows how much worse held-out samples are predicted when one predictor is randomised. Correlated predictors substitute for each other, so each of them can look unimportant.</source>
  <translation>Cada barra muestra cuánto empeora la predicción de las muestras reservadas al barajar un predictor. Los predictores correlacionados se suplen entre sí, por lo que cada uno puede parecer poco importante.</translation></message>
<message><source>Each method is fitted once per fold.</source>
  <translation>Cada método se ajusta una vez por pliegue.</translation></message>
<message><source>Each method was fitted to all the samples and scored on a separate test layer.</source>
  <translation>Cada método se ajustó con todas las muestras y se puntuó con una capa de prueba independiente.</translation></message>
<message><source>Each pair gets its probability of lying in one connected body of a unit, or of ground above a cut-off.</source>
  <translation>Cada par recibe su probabilidad de estar en un mismo cuerpo conexo de una unidad, o de terreno por encima de una ley de corte.</translation></message>
<message><source>Each polygon gets its own statistics. Without polygons or points, the whole map does.</source>
  <translation>Cada polígono recibe sus propias estadísticas. Sin polígonos ni puntos, se resume todo el mapa.</translation></message>
<message><source>Each row of “Bands to use” needs a predictor number from 1 to {count} and a band number, but one row is “{row}”.</source>
  <translation>Cada fila de «Bandas que usar» necesita un número de predictor de 1 a {count} y un número de banda, pero una fila es «{row}».</translation></message>
<message><source>Earlier samples since removed or corrected, without which the forest is refitted: {count}.</source>
  <translation>Muestras anteriores eliminadas o corregidas, sin las cuales se reajusta el bosque: {count}.</translation></message>
<message><source>Edits</source>
  <translation>Ediciones</translation></message>
<message><source>Edits applied to the map: {count:,}.</source>
  <translation>Ediciones aplicadas al mapa: {count:,}.</translation></message>
<message><source>Edits that this run was made with have changed. Update the map to remove their effect.</source>
  <translation>Han cambiado ediciones con las que se hizo esta ejecución. Actualice el mapa para retirar su efecto.</translation></message>
<message><source>Elevation</source>
  <translation>Elevación</translation></message>
<message><source>Elevation (m)</source>
  <translation>Cota (m)</translation></message>
<message><source>Elevation column</source>
  <translation>Columna de cota</translation></message>
<message><source>Elevation model</source>
  <translation>Modelo de elevación</translation></message>
<message><source>Ensemble</source>
  <translation>Conjunto</translation></message>
<message><source>Entropy</source>
  <translation>Entropía</translation></message>
<message><source>Entropy, from 0 (certain) to 1</source>
  <translation>Entropía, de 0 (seguro) a 1</translation></message>
<message><source>Estimated</source>
  <translation>Estimado</translation></message>
<message><source>Estimated accuracy</source>
  <translation>Exactitud estimada</translation></message>
<message><source>Estimated accuracy on {share:.0%} of the map</source>
  <translation>Exactitud estimada en el {share:.0%} del mapa</translation></message>
<message><source>Estimated accuracy {accuracy:.0%} ± {error:.0%}, on the {share:.0%} of the map that lies within {distance:,.0f} m of a sample. The rest is marked as the extrapolation zone.</source>
  <translation>Exactitud estimada: {accuracy:.0%} ± {error:.0%}, en el {share:.0%} del mapa situado a no más de {distance:,.0f} m de una muestra. El resto se marca como zona de extrapolación.</translation></message>
<message><source>Estimated accuracy {accuracy:.0%} ± {error:.0%}.</source>
  <translation>Exactitud estimada: {accuracy:.0%} ± {error:.0%}.</translation></message>
<message><source>Estimated from samples that were held out. The report says how.</source>
  <translation>Estimada con muestras reservadas. El informe explica cómo.</translation></message>
<message><source>Estimating the accuracy</source>
  <translation>Estimando la exactitud</translation></message>
<message><source>Every known unit of these classes lacks a value, so none is predicted: {names}.</source>
  <translation>A todas las unidades conocidas de estas clases les falta un valor, así que no se predice ninguna: {names}.</translation></message>
<message><source>Every test sample shares its cell with a training sample. Choose a separate test layer.</source>
  <translation>Todas las muestras de prueba comparten celda con una de entrenamiento. Elija una capa de prueba independiente.</translation></message>
<message><source>Evidence</source>
  <translation>Evidencia</translation></message>
<message><source>Exact Forest needs these Python packages, or newer versions of them: {names}. Install downloads them into your QGIS profile and changes no file of QGIS itself.</source>
  <translation>Exact Forest necesita estos paquetes de Python, o versiones más recientes: {names}. «Instalar» los descarga en su perfil de QGIS y no cambia ningún archivo del propio QGIS.</translation></message>
<message><source>Exact Forest needs {name} {oldest} or newer, and found {version}: install that, or a newer QGIS.</source>
  <translation>Exact Forest necesita {name} {oldest} o posterior y encontró {version}: instálelo, o instale un QGIS más reciente.</translation></message>
<message><source>Example</source>
  <translation>Ejemplo</translation></message>
<message><source>Exceedance probability</source>
  <translation>Probabilidad de superación</translation></message>
<message><source>Exclude</source>
  <translation>Excluir</translation></message>
<message><source>Excluded areas</source>
  <translation>Áreas excluidas</translation></message>
<message><source>Excluded lines</source>
  <translation>Líneas excluidas</translation></message>
<message><source>Excluded points</source>
  <translation>Puntos excluidos</translation></message>
<message><source>Exclusions</source>
  <translation>Exclusiones</translation></message>
<message><source>Expected</source>
  <translation>Esperada</translation></message>
<message><source>Extent</source>
  <translation>Extensión</translation></message>
<message><source>Extrapolated</source>
  <translation>Extrapolado</translation></message>
<message><source>Extrapolation zone</source>
  <translation>Zona de extrapolación</translation></message>
<message><source>Extrapolation: not validated</source>
  <translation>Extrapolación: sin validar</translation></message>
<message><source>Fault</source>
  <translation>Falla</translation></message>
<message><source>Fault confidence field</source>
  <translation>Campo de confianza de las fallas</translation></message>
<message><source>Fault dip direction field</source>
  <translation>Campo de dirección de buzamiento de las fallas</translation></message>
<message><source>Fault dip field</source>
  <translation>Campo de buzamiento de las fallas</translation></message>
<message><source>Fault name field</source>
  <translation>Campo de nombre de las fallas</translation></message>
<message><source>Fault type field</source>
  <translation>Campo de tipo de falla</translation></message>
<message><source>Fault types</source>
  <translation>Tipos de falla</translation></message>
<message><source>Fault, dip unknown</source>
  <translation>Falla, buzamiento desconocido</translation></message>
<message><source>Faults</source>
  <translation>Fallas</translation></message>
<message><source>Faults are drawn solid where their confidence is not understood: {values}. Use {terms}.</source>
  <translation>Las fallas cuya certeza no se entiende se dibujan con línea continua: {values}. Use {terms}.</translation></message>
<message><source>Faults in {layer} with a dip of 0, which is taken as not measured: {count}.</source>
  <translation>Fallas de {layer} con buzamiento 0, que se toma como no medido: {count}.</translation></message>
<message><source>Features</source>
  <translation>Objetos</translation></message>
<message><source>Features of {layer} that are no polygon or have no “{field}”, and are left out: {count:,}.</source>
  <translation>Objetos de {layer} que no son polígonos o no tienen «{field}», y se omiten: {count:,}.</translation></message>
<message><source>Features of {layer} that are not a point on a mapped cell: {count} ({names}).</source>
  <translation>Objetos de {layer} que no son un punto en una celda cartografiada: {count} ({names}).</translation></message>
<message><source>Features of {layer} that cover no mapped cell, and have no statistics: {count} ({names}).</source>
  <translation>Objetos de {layer} que no cubren ninguna celda cartografiada y no tienen estadísticas: {count} ({names}).</translation></message>
<message><source>Features of {layer} that have no position, and are left out: {count:,}.</source>
  <translation>Objetos de {layer} que no tienen posición, y se omiten: {count:,}.</translation></message>
<message><source>Field</source>
  <translation>Campo</translation></message>
<message><source>Field observations: points, lines, polygons, or a table with x and y columns.</source>
  <translation>Observaciones de campo: puntos, líneas, polígonos o una tabla con columnas x e y.</translation></message>
<message><source>Field of the excluded class</source>
  <translation>Campo de la clase excluida</translation></message>
<message><source>Field of the left class</source>
  <translation>Campo de la clase izquierda</translation></message>
<message><source>Field of the right class</source>
  <translation>Campo de la clase derecha</translation></message>
<message><source>Fields of the further layers</source>
  <translation>Campos de las capas adicionales</translation></message>
<message><source>Fields of the polygon predictors</source>
  <translation>Campos de los predictores poligonales</translation></message>
<message><source>Fields that are named after classes and hold their shares. Where they are blank, the class field applies.</source>
  <translation>Campos que llevan el nombre de una clase y contienen su proporción. Donde están vacíos, se usa el campo de clase.</translation></message>
<message><source>Fields used in {layer}: {fields}.</source>
  <translation>Campos usados en {layer}: {fields}.</translation></message>
<message><source>Fill from the old map…</source>
  <translation>Rellenar desde el mapa antiguo…</translation></message>
<message><source>Fill gaps</source>
  <translation>Rellenar huecos</translation></message>
<message><source>Fisher's discriminant cannot use {names}: within the classes they are constant or collinear (one follows from the others). Leave out a constant predictor, and one of each collinear set.</source>
  <translation>El discriminante de Fisher no puede usar {names}: dentro de las clases son constantes o colineales (uno se deduce de los demás). Descarte los predictores constantes y uno de cada conjunto colineal.</translation></message>
<message><source>Fisher's discriminant had training samples of one side only, and gives that class everywhere.</source>
  <translation>El discriminante de Fisher solo tuvo muestras de un lado y da esa clase en todas partes.</translation></message>
<message><source>Fisher's discriminant needs two more samples ({count}) than varying predictors ({columns}).</source>
  <translation>El discriminante de Fisher necesita dos muestras ({count}) más que predictores variables ({columns}).</translation></message>
<message><source>Fisher's discriminant tells one class from the rest. Set “Target class” to one of: {classes}.</source>
  <translation>El discriminante de Fisher distingue una clase del resto. Defina «Clase objetivo» como una de: {classes}.</translation></message>
<message><source>Fisher's discriminant: a score above {threshold:.4g} means “{target_class}”. It puts {accuracy:.0%} of its own training samples on the right side, which is no measure of accuracy. F = {f:.5g} on {numerator_df} and {denominator_df} degrees of freedom, p = {p_value:.2g}.</source>
  <translation>Discriminante de Fisher: una puntuación mayor que {threshold:.4g} significa «{target_class}». Sitúa el {accuracy:.0%} de sus propias muestras de entrenamiento en el lado correcto, lo que no mide la exactitud. F = {f:.5g} con {numerator_df} y {denominator_df} grados de libertad, p = {p_value:.2g}.</translation></message>
<message><source>Fitting the model</source>
  <translation>Ajustando el modelo</translation></message>
<message><source>Fold {number}</source>
  <translation>Pliegue {number}</translation></message>
<message><source>Folder for the runs</source>
  <translation>Carpeta de las ejecuciones</translation></message>
<message><source>Folds</source>
  <translation>Pliegues</translation></message>
<message><source>Following contacts and faults</source>
  <translation>Siguiendo contactos y fallas</translation></message>
<message><source>For a map of values: any values, in the field's units; by default the run's cut-offs.</source>
  <translation>Para un mapa de valores: cualquier valor, en las unidades del campo; por defecto las leyes de corte de la ejecución.</translation></message>
<message><source>For a map of values: one of its cut-offs; by default all of them.</source>
  <translation>Para un mapa de valores: una de sus leyes de corte; por defecto, todas.</translation></message>
<message><source>For a map of values: the probability of exceeding the cut-off that makes ground a target; by default 0.5.</source>
  <translation>Para un mapa de valores: la probabilidad de superar la ley de corte que convierte un terreno en blanco de exploración; por defecto, 0.5.</translation></message>
<message><source>For a prospectivity map: the percentile that makes ground a target; by default 95.</source>
  <translation>Para un mapa de prospectividad: el percentil que convierte el terreno en blanco; por defecto 95.</translation></message>
<message><source>For an estimate of this map's accuracy, ask for a report.</source>
  <translation>Para estimar la exactitud de este mapa, pida un informe.</translation></message>
<message><source>For bedrock and depth-to-bedrock. All other units are bedrock.</source>
  <translation>Para bedrock y depth-to-bedrock. Las demás unidades son sustrato rocoso.</translation></message>
<message><source>For bins of equal width or frequency; 10 by default.</source>
  <translation>Para intervalos de igual anchura o frecuencia; 10 por defecto.</translation></message>
<message><source>For depth-to-unit: the first of these that a hole meets counts.</source>
  <translation>Para depth-to-unit: cuenta la primera de ellas que corte el sondeo.</translation></message>
<message><source>For depths and elevations whose headings name none. With auto, the run stops where it matters.</source>
  <translation>Para profundidades y cotas cuyos encabezados no la indican. Con auto, la ejecución se detiene si importa.</translation></message>
<message><source>For dominant-unit and grade; by default the log's end.</source>
  <translation>Para dominant-unit y grade; por defecto, el final del registro.</translation></message>
<message><source>For dominant-unit and grade; by default the log's start.</source>
  <translation>Para dominant-unit y grade; por defecto, el inicio del registro.</translation></message>
<message><source>For samples that declare none; by default the predictors' CRS.</source>
  <translation>Para muestras que no declaran ninguno; por defecto, el SRC de los predictores.</translation></message>
<message><source>For these samples; by default the earlier run's.</source>
  <translation>Para estas muestras; por defecto, la de la ejecución anterior.</translation></message>
<message><source>For uncorrected compass readings of bedding: degrees added to each azimuth, positive to the east.</source>
  <translation>Para medidas de estratificación con brújula sin corregir: grados que se suman a cada azimut, positivos hacia el este.</translation></message>
<message><source>For unit-at-depth and unit-at-elevation.</source>
  <translation>Para unit-at-depth y unit-at-elevation.</translation></message>
<message><source>From 0 to 1; by default estimated from the samples.</source>
  <translation>De 0 a 1; por defecto se estima a partir de las muestras.</translation></message>
<message><source>From column</source>
  <translation>Columna desde</translation></message>
<message><source>Further sample layers</source>
  <translation>Capas de muestras adicionales</translation></message>
<message><source>Further samples</source>
  <translation>Más muestras</translation></message>
<message><source>Further samples that contradict locked ground and are not honoured: {count:,}.</source>
  <translation>Otras muestras que contradicen el terreno bloqueado y no se respetan: {count:,}.</translation></message>
<message><source>Gaps in {layers} are filled from the other predictors, in about {cells:,} cells.</source>
  <translation>Los huecos de {layers} se rellenan a partir de los demás predictores, en unas {cells:,} celdas.</translation></message>
<message><source>Gaps in {layers} cost about {cells:,} cells and {samples:,} samples. Set “Fill gaps” to map them from the other predictors.</source>
  <translation>Los huecos de {layers} cuestan unas {cells:,} celdas y {samples:,} muestras. Active «Rellenar huecos» para cartografiarlos con los demás predictores.</translation></message>
<message><source>Geological map</source>
  <translation>Mapa geológico</translation></message>
<message><source>Gibbs sampling of their signed distances gave {realisations} exact maps.</source>
  <translation>El muestreo de Gibbs de sus distancias con signo dio {realisations} mapas exactos.</translation></message>
<message><source>Give at least two points on the map, and check their CRS.</source>
  <translation>Indique al menos dos puntos dentro del mapa y compruebe su SRC.</translation></message>
<message><source>Gives P10, P50 and P90 in any polygons: of each unit's area, or of the mean, the total and the area above cut-offs of a value. For points it gives the probability of lying in one connected body.</source>
  <translation>Da P10, P50 y P90 en cualquier polígono: del área de cada unidad, o de la media, el total y el área por encima de las leyes de corte de un valor. Para puntos da la probabilidad de estar en un mismo cuerpo conexo.</translation></message>
<message><source>Gradients</source>
  <translation>Gradientes</translation></message>
<message><source>Grading contacts</source>
  <translation>Valorando contactos</translation></message>
<message><source>Greatest tree depth</source>
  <translation>Profundidad máxima del árbol</translation></message>
<message><source>Grid and predictors</source>
  <translation>Malla y predictores</translation></message>
<message><source>Grid in {units}. North is grid north.</source>
  <translation>Cuadrícula en {units}. El norte es el de la cuadrícula.</translation></message>
<message><source>Ground is locked on a map with classes that this run lacks: {names}. Unlock it, or keep them.</source>
  <translation>Hay terreno bloqueado en un mapa con clases que faltan en esta ejecución: {names}. Desbloquéelo o consérvelas.</translation></message>
<message><source>Ground surface</source>
  <translation>Superficie del terreno</translation></message>
<message><source>Group by keywords…</source>
  <translation>Agrupar por palabras clave…</translation></message>
<message><source>Group field</source>
  <translation>Campo de grupo</translation></message>
<message><source>Group the selected names into a unit…</source>
  <translation>Agrupar los nombres seleccionados en una unidad…</translation></message>
<message><source>Guessing the commonest class</source>
  <translation>Apostar por la clase más común</translation></message>
<message><source>Guessing the mean</source>
  <translation>Apostar por la media</translation></message>
<message><source>Half of the held-out samples lay within {held_out_distance} m of a training sample, and half of the map lies within {map_distance} m of one. The scores tend to be pessimistic if the first distance is the larger, and optimistic if it is the smaller.</source>
  <translation>La mitad de las muestras reservadas estaba a menos de {held_out_distance} m de una muestra de entrenamiento, y la mitad del mapa está a menos de {map_distance} m de una. Las puntuaciones tienden a ser pesimistas si la primera distancia es mayor, y optimistas si es menor.</translation></message>
<message><source>Hand edit of the polygons</source>
  <translation>Edición manual de los polígonos</translation></message>
<message><source>Hard data</source>
  <translation>Datos duros</translation></message>
<message><source>Height unit</source>
  <translation>Unidad de altura</translation></message>
<message><source>Held out in turn, {accuracy:.0%} ± {error:.0%} of the known units were classed right. Guessing the commonest class scores {guess:.0%}.</source>
  <translation>Reservadas por turnos, se clasificó bien el {accuracy:.0%} ± {error:.0%} de las unidades conocidas. Apostar por la clase más común logra el {guess:.0%}.</translation></message>
<message><source>Held-out occurrences found</source>
  <translation>Indicios reservados encontrados</translation></message>
<message><source>Held-out samples against their predictions</source>
  <translation>Muestras reservadas frente a sus predicciones</translation></message>
<message><source>Held-out samples often depart from its order, so the prediction may skip units.</source>
  <translation>Las muestras reservadas se apartan a menudo de su orden, así que la predicción puede omitir unidades.</translation></message>
<message><source>Held-out samples predicted right</source>
  <translation>Muestras reservadas bien predichas</translation></message>
<message><source>Held-out samples validate the map only within {distance:,.0f} m of a sample. The rest is faded on the map below: its accuracy is unknown, and may be far lower.</source>
  <translation>Las muestras reservadas solo validan el mapa a menos de {distance:,.0f} m de una muestra. El resto aparece atenuado en el mapa de abajo: su exactitud se desconoce y puede ser mucho menor.</translation></message>
<message><source>Holds the classed units and the report.</source>
  <translation>Contiene las unidades clasificadas y el informe.</translation></message>
<message><source>Holds the results and their record. Later steps take it as input.</source>
  <translation>Contiene los resultados y su registro. Los pasos posteriores la toman como entrada.</translation></message>
<message><source>Holds the scores and the report.</source>
  <translation>Contiene las puntuaciones y el informe.</translation></message>
<message><source>Holds yes or no, or overturned, upright or unknown.</source>
  <translation>Contiene sí o no, o bien overturned, upright o unknown.</translation></message>
<message><source>Hole columns</source>
  <translation>Columnas del sondeo</translation></message>
<message><source>Holes and dips this near to the line are shown; by default a fortieth of its length.</source>
  <translation>Se muestran los sondeos y buzamientos a esta distancia de la línea; por defecto, 1/40 de su longitud.</translation></message>
<message><source>Holes without a survey are then vertical.</source>
  <translation>Los sondeos sin mediciones de desviación son entonces verticales.</translation></message>
<message><source>Holes: {count:,}.</source>
  <translation>Sondeos: {count:,}.</translation></message>
<message><source>Horizontal scale {scale}</source>
  <translation>Escala horizontal {scale}</translation></message>
<message><source>How closely a contact must be placed to be drawn solid; by default a hundredth of the map's width.</source>
  <translation>Con qué precisión debe situarse un contacto para dibujarlo continuo; por defecto, una centésima del ancho del mapa.</translation></message>
<message><source>How far from a road a stop may lie, in metres.</source>
  <translation>A qué distancia de un camino puede estar una parada, en metros.</translation></message>
<message><source>How far from the shape the map may change. 0 changes only the shape.</source>
  <translation>Hasta qué distancia de la forma puede cambiar el mapa. Con 0 solo cambia la forma.</translation></message>
<message><source>How far the map is corrected round a sample to honour it, in metres. Chosen from the samples by default.</source>
  <translation>Hasta qué distancia de una muestra se corrige el mapa para respetarla, en metros. Por defecto se elige a partir de las muestras.</translation></message>
<message><source>How far to reach below the ground; by default a twentieth of the map's length, or past the deepest hole.</source>
  <translation>Hasta dónde llegar bajo el terreno; por defecto, la vigésima parte de la longitud del mapa, o más allá del sondeo más profundo.</translation></message>
<message><source>How many conditioned maps to draw; by default 250, and 1,000 for the published method.</source>
  <translation>Cuántos mapas condicionados generar; por defecto 250, y 1000 con el método publicado.</translation></message>
<message><source>How many cores to use; all by default.</source>
  <translation>Cuántos núcleos usar; todos por defecto.</translation></message>
<message><source>How many of the most similar samples count; by default chosen by cross-validation.</source>
  <translation>Cuántas de las muestras más parecidas cuentan; por defecto se elige por validación cruzada.</translation></message>
<message><source>How many realisations to write; by default 50.</source>
  <translation>Cuántas realizaciones escribir; por defecto, 50.</translation></message>
<message><source>How many stops to suggest; on a route, the most.</source>
  <translation>Cuántas paradas sugerir; en una ruta, el máximo.</translation></message>
<message><source>How much worse the same held-out samples are predicted when each is left out, ± one standard error. Evidence that does not help gets almost no weight.</source>
  <translation>Cuánto peor se predicen las mismas muestras reservadas al omitir cada evidencia, ± un error estándar. La evidencia que no ayuda apenas recibe peso.</translation></message>
<message><source>How probable the predicted class must be for a difference to count.</source>
  <translation>Qué probabilidad debe tener la clase predicha para que una diferencia cuente.</translation></message>
<message><source>How samples are held out. Matched folds lie as far from the other samples as the map's cells do; random folds are optimistic for clustered samples.</source>
  <translation>Cómo se reservan las muestras. Los pliegues emparejados quedan tan lejos de las demás muestras como las celdas del mapa; los aleatorios favorecen a las muestras agrupadas.</translation></message>
<message><source>How the methods were tested</source>
  <translation>Cómo se evaluaron los métodos</translation></message>
<message><source>IF</source>
  <translation>SI</translation></message>
<message><source>If the samples were read off the old map, all figures are too high.</source>
  <translation>Si las muestras se leyeron del mapa antiguo, todas las cifras son demasiado altas.</translation></message>
<message><source>Ignore the collars' angles</source>
  <translation>Ignorar los ángulos de las bocas</translation></message>
<message><source>Ignored</source>
  <translation>Ignorada</translation></message>
<message><source>In a cell with two angles, the dip comes second, unless the field is named under “Dip field”.</source>
  <translation>En una celda con dos ángulos, el buzamiento va en segundo lugar, salvo que el campo se indique en «Campo de buzamiento».</translation></message>
<message><source>In the class table, {first} and {second} are in different series, whose values of “order” overlap. Number the units from the youngest through all series, and give each unit its series.</source>
  <translation>En la tabla de clases, {first} y {second} están en series distintas cuyos valores de «order» se solapan. Numere las unidades desde la más joven a través de todas las series, e indique la serie de cada una.</translation></message>
<message><source>In the class table, “only_on” confines {name} by several predictors: {predictors}. Keep one of them.</source>
  <translation>En la tabla de clases, «only_on» restringe {name} con varios predictores: {predictors}. Conserve uno.</translation></message>
<message><source>In the class table, “only_on” of {name} is “{text}”. Write a categorical predictor and its codes, as in “landform: 1, 2”. The categorical predictors are: {names}.</source>
  <translation>En la tabla de clases, «only_on» de {name} es «{text}». Escriba un predictor categórico y sus códigos, como en «landform: 1, 2». Los predictores categóricos son: {names}.</translation></message>
<message><source>In the class table, “order” holds “{text}”. For a column, number the units from the youngest.</source>
  <translation>En la tabla de clases, «order» contiene «{text}». Para una columna, numere las unidades desde la más joven.</translation></message>
<message><source>In the class table, “thickness” of {name} is “{text}”. Write a number of metres above 0, such as 12.5, or leave it empty to have it estimated.</source>
  <translation>En la tabla de clases, «thickness» de {name} es «{text}». Escriba un número de metros mayor que 0, como 12.5, o déjelo vacío para que se estime.</translation></message>
<message><source>In the environment that holds QGIS, run:</source>
  <translation>En el entorno que contiene QGIS, ejecute:</translation></message>
<message><source>In the units of the map's CRS.</source>
  <translation>En las unidades del SRC del mapa.</translation></message>
<message><source>In {file}, the layer “{layer}” is read.</source>
  <translation>En {file} se lee la capa «{layer}».</translation></message>
<message><source>In {layer}, row {row} does not say to which side of the strike in “{field}” the bed dips, and other rows dip to the left. Add its quadrant, or set “Strike rule”.</source>
  <translation>En {layer}, la fila {row} no dice hacia qué lado del rumbo de «{field}» buza la capa, y otras filas buzan a la izquierda. Añada su cuadrante o indique «Regla del rumbo».</translation></message>
<message><source>In {layer}, row {row} has no hole in “{field}”. Enter it, or delete the row.</source>
  <translation>En {layer}, la fila {row} no tiene sondeo en «{field}». Indíquelo o elimine la fila.</translation></message>
<message><source>In {layer}, {count} readings have a direction and a dip of 0 in “{field}”, which can mean horizontal or not measured. Set “Dips of 0”.</source>
  <translation>En {layer}, {count} medidas tienen dirección y un buzamiento de 0 en «{field}», que puede significar horizontal o no medido. Indique «Inclinaciones de 0».</translation></message>
<message><source>In {layer}, “{field}” has “{text}” in row {row}, which is not understood. Such rows: {count}. {expected} Correct them, or set “{option}” to another field or to none.</source>
  <translation>En {layer}, «{field}» tiene «{text}» en la fila {row}, que no se entiende. Filas así: {count}. {expected} Corríjalas, o indique en «{option}» otro campo o none.</translation></message>
<message><source>In {layer}, “{field}” is 0 for {names}, which can be horizontal or a placeholder. Set “Dips of 0”.</source>
  <translation>En {layer}, «{field}» es 0 para {names}, lo que puede ser horizontal o un valor de relleno. Defina «Inclinaciones de 0».</translation></message>
<message><source>In {layer}, “{field}” is given for both angles. Name it only for the one that comes first in its cells: under “Dip field” or “Dip direction field”.</source>
  <translation>En {layer}, «{field}» se indica para ambos ángulos. Indíquelo solo para el que va primero en sus celdas: en «Campo de buzamiento» o en «Campo de dirección de buzamiento».</translation></message>
<message><source>In {layer}, “{field}” leaves it open which way is down: -90, 90 or 0. Set “Dips”.</source>
  <translation>En {layer}, «{field}» no aclara qué es hacia abajo: -90, 90 o 0. Defina «Inclinaciones».</translation></message>
<message><source>In {layer}, “{field}” may distinguish types of structure: {values}. List those to use under “{option}”, or set “{field_option}” to none to use every row.</source>
  <translation>En {layer}, «{field}» puede distinguir tipos de estructura: {values}. Enumere los que se deben usar en «{option}», o indique none en «{field_option}» para usar todas las filas.</translation></message>
<message><source>In {layer}, “{field}” may hold dip directions, some of them to the left of the strike. Name it under “Dip direction field”, or set “Strike rule”.</source>
  <translation>En {layer}, «{field}» puede contener direcciones de buzamiento, algunas a la izquierda del rumbo. Indíquelo en «Campo de dirección de buzamiento» o indique «Regla del rumbo».</translation></message>
<message><source>In {layer}, “{field}” needs WKT, WKB or GeoJSON, but row {row} has “{text}”. Such rows: {count}.</source>
  <translation>En {layer}, «{field}» necesita WKT, WKB o GeoJSON, pero la fila {row} tiene «{text}». Filas así: {count}.</translation></message>
<message><source>In {layer}, “{field}” needs plain numbers, but row {row} has “{text}”. Correct it, leave it blank, or set “{option}” to another column.</source>
  <translation>En {layer}, «{field}» necesita números simples, pero la fila {row} tiene «{text}». Corríjalo, déjelo en blanco o elija otra columna en «{option}».</translation></message>
<message><source>In {layer}, “{field}” needs plain numbers, but row {row} has “{text}”. Such rows: {count}.</source>
  <translation>En {layer}, «{field}» necesita números simples, pero la fila {row} tiene «{text}». Filas así: {count}.</translation></message>
<message><source>In {layer}, “{text}” can mean {low:g} or {high:g}. Set “Decimal mark”.</source>
  <translation>En {layer}, «{text}» puede significar {low:g} o {high:g}. Defina «Separador decimal».</translation></message>
<message><source>In {layer}, “{x}” and “{y}” in the predictors' CRS are not where “{longitude}” and “{latitude}” are. Set “CRS of the samples”, or choose “X column” and “Y column”.</source>
  <translation>En {layer}, «{x}» y «{y}» en el SRC de los predictores no están donde «{longitude}» y «{latitude}». Indique «SRC de las muestras», o elija «Columna X» y «Columna Y».</translation></message>
<message><source>In “{field}”, -{limit} can be a measurement, or mean below a detection limit of {limit}. Set “Negative values” to measured or below-detection.</source>
  <translation>En «{field}», -{limit} puede ser una medida o significar por debajo de un límite de detección de {limit}. Ponga «Valores negativos» en measured o below-detection.</translation></message>
<message><source>In “{field}”, these would be the top of bedrock, but may be cover, core loss or the end of a hole: {names}. Name them under “Cover units” or “Unlogged entries”, or set “Top of bedrock”.</source>
  <translation>En «{field}», estos serían el techo del sustrato rocoso, pero pueden ser cobertera, pérdida de testigo o el fin de un sondeo: {names}. Indíquelos en «Unidades de cobertera» o «Entradas sin registro», o defina «Techo del sustrato rocoso».</translation></message>
<message><source>In “{field}”, {values} is taken to mean no value. Such rows: {count}.</source>
  <translation>En «{field}», se entiende que {values} significa sin valor. Filas así: {count}.</translation></message>
<message><source>In “{field}”, {values} lies far from all other collars. If it stands for an unknown elevation, enter it under “Values that mean missing”.</source>
  <translation>En «{field}», {values} queda lejos de las demás bocas. Si representa una cota desconocida, indíquelo en «Valores que significan ausente».</translation></message>
<message><source>Inclined holes cannot be placed without the unit of x and y. Set “CRS of the samples”.</source>
  <translation>Los sondeos inclinados no se pueden situar sin la unidad de x e y. Defina «SRC de las muestras».</translation></message>
<message><source>Inherit that run's options and evidence, and fit the model again.</source>
  <translation>Hereda las opciones y la evidencia de esa ejecución, y ajusta el modelo de nuevo.</translation></message>
<message><source>Inherit that run's options and evidence, score its map on the new samples, and update it without retuning.</source>
  <translation>Hereda las opciones y la evidencia de esa ejecución, evalúa su mapa con las muestras nuevas y lo actualiza sin reajustar.</translation></message>
<message><source>Inherited from the earlier run: {options}.</source>
  <translation>Heredado de la ejecución anterior: {options}.</translation></message>
<message><source>Inside the 80% interval</source>
  <translation>Dentro del intervalo del 80%</translation></message>
<message><source>Inside the area of applicability</source>
  <translation>Dentro del área de aplicabilidad</translation></message>
<message><source>Install</source>
  <translation>Instalar</translation></message>
<message><source>Installing Python packages</source>
  <translation>Instalando paquetes de Python</translation></message>
<message><source>Intervals</source>
  <translation>Intervalos</translation></message>
<message><source>Intervals: {count:,}.</source>
  <translation>Intervalos: {count:,}.</translation></message>
<message><source>It contains these stations: {stations}.</source>
  <translation>Contiene estas estaciones: {stations}.</translation></message>
<message><source>It has no heights: add a DEM to the predictors, and name it under “Elevation”.</source>
  <translation>No tiene cotas: añada un MDE a los predictores e indíquelo en «Elevación».</translation></message>
<message><source>It has no stratigraphic column: give the units an “order” in the “Class table”.</source>
  <translation>No tiene columna estratigráfica: dé a las unidades un «order» en la «Tabla de clases».</translation></message>
<message><source>It has no stratigraphic field, which needs the method exact or kriging and two sampled units.</source>
  <translation>No tiene campo estratigráfico, que necesita el método exact o kriging y dos unidades muestreadas.</translation></message>
<message><source>It honours all {count:,} samples that are hard data.</source>
  <translation>Respeta las {count:,} muestras que son datos duros.</translation></message>
<message><source>It need not honour its {count:,} samples.</source>
  <translation>No tiene por qué respetar sus {count:,} muestras.</translation></message>
<message><source>Its top or its base is not observed</source>
  <translation>No se observa su techo o su base</translation></message>
<message><source>Keep flat edges</source>
  <translation>Conservar bordes planos</translation></message>
<message><source>Keep the branches that cross-validation would cut off.</source>
  <translation>Conservar las ramas que la validación cruzada cortaría.</translation></message>
<message><source>Kept apart, although only their case differs: {names}. A class table can merge them.</source>
  <translation>Se mantienen separadas, aunque solo difieren en las mayúsculas: {names}. Una tabla de clases puede unirlas.</translation></message>
<message><source>Known deposits or occurrences of one type: points, lines, polygons, or a table with x and y columns.</source>
  <translation>Yacimientos o indicios conocidos de un mismo tipo: puntos, líneas, polígonos o una tabla con columnas x e y.</translation></message>
<message><source>Known units</source>
  <translation>Unidades conocidas</translation></message>
<message><source>Kriging with a fitted covariance that includes the predictors.</source>
  <translation>Kriging con una covarianza aprendida, con los predictores como deriva.</translation></message>
<message><source>Kriging with a fitted covariance, blended with {tree_count} trees that have a weight of {weight:.0%}.</source>
  <translation>Kriging con una covarianza aprendida, combinado con {tree_count} árboles que tienen el {weight:.0%} del peso.</translation></message>
<message><source>Layer</source>
  <translation>Capa</translation></message>
<message><source>Layers, such as faults. The metres to the nearest feature of each are a predictor.</source>
  <translation>Capas, como las fallas. Los metros hasta el objeto más cercano de cada una son un predictor.</translation></message>
<message><source>Layout</source>
  <translation>Composición</translation></message>
<message><source>Leaf size</source>
  <translation>Tamaño de hoja</translation></message>
<message><source>Learns from units of known class and their numeric fields, and classes the unknown units. It needs no raster.</source>
  <translation>Aprende de unidades de clase conocida y sus campos numéricos, y clasifica las desconocidas. No necesita ningún ráster.</translation></message>
<message><source>Left</source>
  <translation>Izquierda</translation></message>
<message><source>Left out, as copies of other predictors: {names}.</source>
  <translation>Descartados por ser copias de otros predictores: {names}.</translation></message>
<message><source>Left out, since the run did not use them: {names}.</source>
  <translation>Omitidos, porque la ejecución no los usó: {names}.</translation></message>
<message><source>Left out, with no data in the area: {names}.</source>
  <translation>Descartados por no tener datos en el área: {names}.</translation></message>
<message><source>Left out, with the same value everywhere: {names}.</source>
  <translation>Descartados por tener el mismo valor en todas partes: {names}.</translation></message>
<message><source>Length of the route (m)</source>
  <translation>Longitud de la ruta (m)</translation></message>
<message><source>Letter</source>
  <translation>Letra</translation></message>
<message><source>Likely mislabels</source>
  <translation>Posibles errores de etiqueta</translation></message>
<message><source>Line</source>
  <translation>Línea</translation></message>
<message><source>Line of section</source>
  <translation>Línea de corte</translation></message>
<message><source>Line {line} of {layer} has {count} values under {width} headings. Add the missing heading, or put quotation marks around values that hold the separator.</source>
  <translation>La línea {line} de {layer} tiene {count} valores bajo {width} encabezados. Añada el encabezado que falta o ponga entre comillas los valores que contienen el separador.</translation></message>
<message><source>Line {line} of {layer} opens a quotation mark that is not closed. Remove or close it.</source>
  <translation>La línea {line} de {layer} abre unas comillas que no se cierran. Quítelas o ciérrelas.</translation></message>
<message><source>Lines along which units may end or be offset.</source>
  <translation>Líneas en las que las unidades pueden terminar o desplazarse.</translation></message>
<message><source>Lines or polygons overruled by other observations: {count}, in {cells} cells.</source>
  <translation>Líneas o polígonos desestimados por otras observaciones: {count}, en {cells} celdas.</translation></message>
<message><source>Load example</source>
  <translation>Cargar ejemplo</translation></message>
<message><source>Lock</source>
  <translation>Bloquear</translation></message>
<message><source>Locked ground</source>
  <translation>Terreno bloqueado</translation></message>
<message><source>Locked ground is a polygon. Draw one with three vertices or more.</source>
  <translation>El terreno bloqueado es un polígono. Dibuje uno con tres vértices o más.</translation></message>
<message><source>Log transform</source>
  <translation>Transformación logarítmica</translation></message>
<message><source>Logged field</source>
  <translation>Campo registrado</translation></message>
<message><source>Logged units at their depths, from the task for drill holes. They need a column and an elevation.</source>
  <translation>Unidades testificadas a sus profundidades, de la tarea de sondeos. Necesitan una columna y una elevación.</translation></message>
<message><source>MDLP binning needs classes. Choose bins of equal width or frequency.</source>
  <translation>La discretización MDLP necesita clases. Elija intervalos de igual anchura o frecuencia.</translation></message>
<message><source>Magnetic declination</source>
  <translation>Declinación magnética</translation></message>
<message><source>Make a class map with the default method to draw on it.</source>
  <translation>Haga un mapa de clases con el método predeterminado para dibujar sobre él.</translation></message>
<message><source>Make a sheet to print</source>
  <translation>Crear una hoja para imprimir</translation></message>
<message><source>Make the realisations</source>
  <translation>Generar las realizaciones</translation></message>
<message><source>Manual steps…</source>
  <translation>Pasos manuales…</translation></message>
<message><source>Map another area</source>
  <translation>Cartografiar otra área</translation></message>
<message><source>Map prospectivity</source>
  <translation>Cartografiar la prospectividad</translation></message>
<message><source>Map the bedrock beneath the cover</source>
  <translation>Cartografiar el sustrato bajo la cobertera</translation></message>
<message><source>Map the probability of exceeding each of these values, in the field's units. Targets and infill need one.</source>
  <translation>Cartografiar la probabilidad de superar cada uno de estos valores, en las unidades del campo. Los blancos y el muestreo de relleno necesitan uno.</translation></message>
<message><source>Map values, not classes</source>
  <translation>Mapear valores, no clases</translation></message>
<message><source>Map wherever any predictor has data, estimating the missing predictors from the others.</source>
  <translation>Cartografiar dondequiera que algún predictor tenga datos, estimando los que faltan a partir de los demás.</translation></message>
<message><source>Mapping</source>
  <translation>Cartografiando</translation></message>
<message><source>Mapping on {threads} threads of the cluster.</source>
  <translation>Cartografiando con {threads} hilos del clúster.</translation></message>
<message><source>Mapping the bedrock beneath the cover</source>
  <translation>Cartografiando el sustrato bajo la cobertera</translation></message>
<message><source>Mapping the contacts</source>
  <translation>Cartografiando los contactos</translation></message>
<message><source>Maps</source>
  <translation>Mapas</translation></message>
<message><source>Maps a measurement, such as a grade or a thickness, from predictor rasters and samples. The default method reproduces every sample, and maps its own uncertainty as a standard deviation and quantiles.</source>
  <translation>Cartografía una medida, como una ley o un espesor, a partir de rásteres predictores y muestras. El método predeterminado reproduce todas las muestras y cartografía su propia incertidumbre como desviación típica y cuantiles.</translation></message>
<message><source>Maps classes from predictor rasters and field observations. The default method honours every observation, chooses its own settings and estimates its accuracy on samples that it held out.</source>
  <translation>Cartografía clases a partir de rásteres predictores y observaciones de campo. El método predeterminado respeta todas las observaciones, elige sus propios ajustes y estima su exactitud con muestras que reserva.</translation></message>
<message><source>Maps the parts of a whole, such as sand, silt and clay, so that they are positive, sum to the whole and honour every sample. For a soil texture it also maps the USDA class.</source>
  <translation>Cartografía las partes de un total, como arena, limo y arcilla, de modo que sean positivas, sumen el total y respeten todas las muestras. Para una textura del suelo también cartografía la clase del USDA.</translation></message>
<message><source>Margin</source>
  <translation>Margen</translation></message>
<message><source>Mask</source>
  <translation>Máscara</translation></message>
<message><source>Mean</source>
  <translation>Media</translation></message>
<message><source>Mean in {name}</source>
  <translation>Media en {name}</translation></message>
<message><source>Mean of {value}</source>
  <translation>Media de {value}</translation></message>
<message><source>Merged spellings of one class: {names}.</source>
  <translation>Grafías de una misma clase unificadas: {names}.</translation></message>
<message><source>Merging small patches</source>
  <translation>Fusionando manchas pequeñas</translation></message>
<message><source>Method</source>
  <translation>Método</translation></message>
<message><source>Methods</source>
  <translation>Métodos</translation></message>
<message><source>Methods compared for “{field}”</source>
  <translation>Comparación de métodos para «{field}»</translation></message>
<message><source>Metres; negative inside the class</source>
  <translation>Metros; negativa dentro de la clase</translation></message>
<message><source>Midway between the two mean scores, or their mean weighted by class size, which favours a rare class.</source>
  <translation>El punto medio entre las dos puntuaciones medias, o su media ponderada por el tamaño de clase, que favorece a una clase rara.</translation></message>
<message><source>Minimum area (m²)</source>
  <translation>Superficie mínima (m²)</translation></message>
<message><source>Minimum exceedance probability</source>
  <translation>Probabilidad mínima de superación</translation></message>
<message><source>Minimum percentile</source>
  <translation>Percentil mínimo</translation></message>
<message><source>Minimum probability</source>
  <translation>Probabilidad mínima</translation></message>
<message><source>Missing values</source>
  <translation>Valores ausentes</translation></message>
<message><source>Model</source>
  <translation>Modelo</translation></message>
<message><source>Model the logarithm, as suits most grades. Maps keep the field's units; errors are those of ln(value).</source>
  <translation>Modelar el logaritmo, como conviene a la mayoría de las leyes. Los mapas conservan las unidades del campo; los errores son los de ln(valor).</translation></message>
<message><source>More</source>
  <translation>Más</translation></message>
<message><source>More example data</source>
  <translation>Más datos de ejemplo</translation></message>
<message><source>Most probable class</source>
  <translation>Clase más probable</translation></message>
<message><source>Most probable class, with the samples</source>
  <translation>Clase más probable, con las muestras</translation></message>
<message><source>N</source>
  <translation>N</translation></message>
<message><source>N NE E SE S SW W NW</source>
  <translation>N NE E SE S SO O NO</translation></message>
<message><source>Name</source>
  <translation>Nombre</translation></message>
<message><source>Name field of the points</source>
  <translation>Campo de nombre de los puntos</translation></message>
<message><source>Name field of the polygons</source>
  <translation>Campo de nombre de los polígonos</translation></message>
<message><source>Names the ends of the line, as in A–A′. By default A, or the next unused one.</source>
  <translation>Nombra los extremos de la línea, como en A–A′. Por defecto A, o la siguiente sin usar.</translation></message>
<message><source>Nearest neighbours</source>
  <translation>Vecinos más cercanos</translation></message>
<message><source>Nearest neighbours in standardised predictors: k = {nearest}, weighted by 1/d².</source>
  <translation>Vecinos más cercanos en predictores estandarizados: k = {nearest}, con pesos 1/d².</translation></message>
<message><source>Nearest neighbours in standardised predictors: k = {nearest}, weighted equally.</source>
  <translation>Vecinos más cercanos en predictores estandarizados: k = {nearest}, con pesos iguales.</translation></message>
<message><source>Nearest occurrence (m)</source>
  <translation>Indicio más cercano (m)</translation></message>
<message><source>Needed only if its heading is unusual.</source>
  <translation>Solo hace falta si su encabezado es inusual.</translation></message>
<message><source>Needed only where a table leaves it open what 1,234 means.</source>
  <translation>Solo hace falta si una tabla no deja claro qué significa 1,234.</translation></message>
<message><source>Needs bedding or an elevation</source>
  <translation>Necesita estratificación o una elevación</translation></message>
<message><source>Negative values</source>
  <translation>Valores negativos</translation></message>
<message><source>Neighbour weights</source>
  <translation>Pesos de los vecinos</translation></message>
<message><source>New run folder</source>
  <translation>Nueva carpeta de ejecución</translation></message>
<message><source>Next change</source>
  <translation>Cambio siguiente</translation></message>
<message><source>Next stops</source>
  <translation>Próximas paradas</translation></message>
<message><source>No CRS is stated; units are taken for metres.</source>
  <translation>No se indica un SRC; las unidades se toman como metros.</translation></message>
<message><source>No accessible cell is uncertain about {names}. Aim at another unit or contact.</source>
  <translation>Ninguna celda accesible presenta incertidumbre sobre {names}. Céntrese en otra unidad u otro contacto.</translation></message>
<message><source>No cell has every predictor; the largest gaps are in {layers}. Leave one out, or set “Fill gaps”.</source>
  <translation>Ninguna celda tiene todos los predictores; los mayores huecos están en {layers}. Descarte uno o active «Rellenar huecos».</translation></message>
<message><source>No cell is left for these classes, so the map lacks them: {names} ({cause}).</source>
  <translation>No queda ninguna celda para estas clases, así que faltan en el mapa: {names} ({cause}).</translation></message>
<message><source>No class</source>
  <translation>Sin clase</translation></message>
<message><source>No collar</source>
  <translation>Sin boca</translation></message>
<message><source>No collar elevation</source>
  <translation>Sin cota de la boca</translation></message>
<message><source>No feature of {layer} has a position. Check its geometry and CRS.</source>
  <translation>Ningún objeto de {layer} tiene posición. Compruebe su geometría y su SRC.</translation></message>
<message><source>No feature of {layer} has a position. Choose another layer.</source>
  <translation>Ningún objeto de {layer} tiene posición. Elija otra capa.</translation></message>
<message><source>No hole gives a sample. The field “status” says why.</source>
  <translation>Ningún sondeo da una muestra. El campo «status» indica por qué.</translation></message>
<message><source>No installed font has these characters: {characters}. Install one, such as Noto Sans CJK.</source>
  <translation>Ninguna fuente instalada tiene estos caracteres: {characters}. Instale una, como Noto Sans CJK.</translation></message>
<message><source>No interval is logged as {names}. The units are: {units}.</source>
  <translation>Ningún intervalo está registrado como {names}. Las unidades son: {units}.</translation></message>
<message><source>No intervals</source>
  <translation>Sin intervalos</translation></message>
<message><source>No known unit has a value of {fields}. Leave that out.</source>
  <translation>Ninguna unidad conocida tiene valor de {fields}. Descártelo.</translation></message>
<message><source>No known unit has these values of “{field}”: {names}.</source>
  <translation>Ninguna unidad conocida tiene estos valores de «{field}»: {names}.</translation></message>
<message><source>No named polygon of the old map lies on the prediction. Check its CRS and class field.</source>
  <translation>Ningún polígono con nombre del mapa antiguo cae sobre la predicción. Revise su SRC y su campo de clase.</translation></message>
<message><source>No polygon of {layer} covers a mapped cell. Check its position and its CRS.</source>
  <translation>Ningún polígono de {layer} cubre una celda cartografiada. Compruebe su posición y su SRC.</translation></message>
<message><source>No position</source>
  <translation>Sin posición</translation></message>
<message><source>No predictor data</source>
  <translation>Sin datos de predictores</translation></message>
<message><source>No predictor is called “{name}”, as given under “{option}”. Choose from: {names}.</source>
  <translation>Ningún predictor se llama «{name}», como se indica en «{option}». Elija entre: {names}.</translation></message>
<message><source>No predictor varies within the area: {names}. Check the layers, the extent and the cell size.</source>
  <translation>Ningún predictor varía dentro del área: {names}. Revise las capas, la extensión y el tamaño de celda.</translation></message>
<message><source>No row of {layer} has the type “{value}”. Correct “{option}” or “{field_option}”.</source>
  <translation>Ninguna fila de {layer} tiene el tipo «{value}». Corrija «{option}» o «{field_option}».</translation></message>
<message><source>No sample can be used. {summary}</source>
  <translation>No se puede usar ninguna muestra. {summary}</translation></message>
<message><source>No sample has a certain class, so none can be scored.</source>
  <translation>Ninguna muestra tiene una clase segura, así que no se puede evaluar ninguna.</translation></message>
<message><source>No sample has these classes of {layer}, which are mapped all the same: {names}.</source>
  <translation>Ninguna muestra tiene estas clases de {layer}, que se cartografían igualmente: {names}.</translation></message>
<message><source>No sample in the area has the class {names}. Its classes are: {classes}.</source>
  <translation>Ninguna muestra del área tiene la clase {names}. Sus clases son: {classes}.</translation></message>
<message><source>No sample lies on these categories of {name}, which cover {fraction:.2%} of the map: {codes}.</source>
  <translation>No hay muestras en estas categorías de {name}, que cubren el {fraction:.2%} del mapa: {codes}.</translation></message>
<message><source>No samples could be held out, so the accuracy of this map is unknown.</source>
  <translation>No se pudo reservar ninguna muestra, así que se desconoce la exactitud de este mapa.</translation></message>
<message><source>No significant difference</source>
  <translation>Sin diferencia significativa</translation></message>
<message><source>No station is in it. The nearest of its unit is {stations}, {distance:,.0f} m away.</source>
  <translation>No contiene ninguna estación. La más cercana de su unidad es {stations}, a {distance:,.0f} m.</translation></message>
<message><source>No stop is within reach on a round trip of {distance:,.0f} m. Lengthen it, move the start, or check that the roads and the accessible ground lead from there to the area.</source>
  <translation>Ninguna parada está al alcance en un circuito de {distance:,.0f} m. Alárguelo, mueva el inicio o compruebe que los caminos y el terreno accesible llevan desde allí hasta el área.</translation></message>
<message><source>No unit dominates</source>
  <translation>Ninguna unidad predomina</translation></message>
<message><source>No unit is marked as cover. In a class table, write yes for some in the column “cover”.</source>
  <translation>Ninguna unidad está marcada como cobertera. En una tabla de clases, escriba yes para algunas en la columna «cover».</translation></message>
<message><source>No unit of the old map is named like a class. Check its unit field.</source>
  <translation>Ninguna unidad del mapa antiguo se llama como una clase. Revise su campo de unidad.</translation></message>
<message><source>No unknown unit has all the predictor fields filled in.</source>
  <translation>Ninguna unidad desconocida tiene completos todos los campos predictores.</translation></message>
<message><source>No unsampled cell of the area aimed at is within reach. Check that it is on the map.</source>
  <translation>Ninguna celda sin muestrear del área elegida está al alcance. Compruebe que está en el mapa.</translation></message>
<message><source>No unsampled cell of the map is within reach. Check the access and road layers.</source>
  <translation>No hay ninguna celda sin muestrear al alcance. Revise las capas de acceso y de caminos.</translation></message>
<message><source>No value</source>
  <translation>Sin valor</translation></message>
<message><source>No vertical exaggeration</source>
  <translation>Sin exageración vertical</translation></message>
<message><source>None of the old map's units ({units}) is a class of the prediction ({classes}). Choose another field, or match the names in a class table.</source>
  <translation>Ninguna unidad del mapa antiguo ({units}) es una clase de la predicción ({classes}). Elija otro campo o empareje los nombres en una tabla de clases.</translation></message>
<message><source>Normal fault</source>
  <translation>Falla normal</translation></message>
<message><source>North of the bedding</source>
  <translation>Norte de la estratificación</translation></message>
<message><source>Not a class of the map</source>
  <translation>No es una clase del mapa</translation></message>
<message><source>Not averaged, since they seem to be directions: {names}. If they are, list them as “Angles”.</source>
  <translation>No se promedian, porque parecen direcciones: {names}. Si lo son, indíquelos en «Ángulos».</translation></message>
<message><source>Not in the class table, and so mapped as they are: {names}.</source>
  <translation>No están en la tabla de clases y se cartografían tal cual: {names}.</translation></message>
<message><source>Not logged where it matters</source>
  <translation>Sin registro donde importa</translation></message>
<message><source>Not modelled</source>
  <translation>Sin modelar</translation></message>
<message><source>Not wholly mapped</source>
  <translation>No cartografiado por completo</translation></message>
<message><source>Note</source>
  <translation>Nota</translation></message>
<message><source>Nothing is mapped here.</source>
  <translation>Aquí no hay nada cartografiado.</translation></message>
<message><source>Nothing to derive. Name a predictor under “Terrain”, “Gradients” or “Ratios”: {names}.</source>
  <translation>No hay nada que derivar. Indique un predictor en «Terreno», «Gradientes» o «Cocientes»: {names}.</translation></message>
<message><source>Number of folds</source>
  <translation>Número de pliegues</translation></message>
<message><source>OLD=NEW for each predictor or stack that has another name here.</source>
  <translation>ANTERIOR=NUEVO para cada predictor o ráster multibanda que aquí tenga otro nombre.</translation></message>
<message><source>Observation</source>
  <translation>Observación</translation></message>
<message><source>Observations in the new area, which the map learns from and honours.</source>
  <translation>Observaciones en la nueva área, de las que el mapa aprende y que respeta.</translation></message>
<message><source>Observations: {observations}. Predictors ({count}): {predictors}.</source>
  <translation>Observaciones: {observations}. Predictores ({count}): {predictors}.</translation></message>
<message><source>Observed</source>
  <translation>Observado</translation></message>
<message><source>Observed accuracy</source>
  <translation>Exactitud observada</translation></message>
<message><source>Observed lines with one class on their left and another on their right. They are hard data.</source>
  <translation>Líneas observadas con una clase a su izquierda y otra a su derecha. Son datos duros.</translation></message>
<message><source>Observed ↓, predicted →</source>
  <translation>Observada ↓, predicha →</translation></message>
<message><source>Occurrences</source>
  <translation>Indicios</translation></message>
<message><source>Occurrences within this distance are held out together; by default up to a twentieth of the map's width.</source>
  <translation>Los indicios a menos de esta distancia se reservan juntos; por defecto, hasta una vigésima parte del ancho del mapa.</translation></message>
<message><source>Of elevations whose file states none. By default metres, but a grid in feet needs this option.</source>
  <translation>De las elevaciones cuyo archivo no la declara. Por defecto metros, pero en una malla en pies hay que indicarla.</translation></message>
<message><source>Of tables and shapefiles that are neither Unicode nor in the Windows code page, such as gbk.</source>
  <translation>De tablas y shapefiles que no están en Unicode ni en la página de códigos de Windows, como gbk.</translation></message>
<message><source>Of the bedding, if its name is unusual.</source>
  <translation>De la estratificación, si su nombre es inusual.</translation></message>
<message><source>Of the bedding, if its name is unusual; or none to use only the trends.</source>
  <translation>De la estratificación, si su nombre es poco habitual; o none para usar solo las tendencias.</translation></message>
<message><source>Of the contacts; by default left_class.</source>
  <translation>De los contactos; por defecto left_class.</translation></message>
<message><source>Of the contacts; by default right_class.</source>
  <translation>De los contactos; por defecto right_class.</translation></message>
<message><source>Of the faults, if its name is unusual; or none.</source>
  <translation>De las fallas, si su nombre es poco habitual; o none.</translation></message>
<message><source>Of the picture; by default 1, or more if the section would be too flat to read.</source>
  <translation>De la imagen; por defecto 1, o más si el corte quedara demasiado plano para leerlo.</translation></message>
<message><source>Of the {count} realisations, a tenth give a class less than its P10 and a tenth more than its P90. The map takes the most probable class of each cell, which favours common classes, so its area can lie outside that range.</source>
  <translation>De las {count} realizaciones, una décima parte da a una clase menos que su P10 y otra décima parte más que su P90. El mapa toma la clase más probable de cada celda, lo que favorece a las clases comunes, por lo que su área puede quedar fuera de ese intervalo.</translation></message>
<message><source>Old map</source>
  <translation>Mapa antiguo</translation></message>
<message><source>Old unit without samples</source>
  <translation>Unidad antigua sin muestras</translation></message>
<message><source>Old units that the new legend lacks are compared as the class that each mostly became: {pairs}.</source>
  <translation>Las unidades antiguas que faltan en la nueva leyenda se comparan como la clase en que se convirtió la mayor parte de cada una: {pairs}.</translation></message>
<message><source>Older: move down the column</source>
  <translation>Más antigua: bajar en la columna</translation></message>
<message><source>On a map of values, a body is the ground above a cut-off. Set “Cut-offs”.</source>
  <translation>En un mapa de valores, un cuerpo es el terreno por encima de una ley de corte. Defina “Leyes de corte”.</translation></message>
<message><source>On the map</source>
  <translation>En el mapa</translation></message>
<message><source>On the same held-out samples, the model scores {accuracy:.0%}, guessing the commonest class scores {commonest_class_accuracy:.0%}, and copying the nearest sample {nearest_sample_accuracy:.0%}.</source>
  <translation>En las mismas muestras reservadas, el modelo obtiene {accuracy:.0%}, apostar por la clase más común obtiene {commonest_class_accuracy:.0%}, y copiar la muestra más cercana {nearest_sample_accuracy:.0%}.</translation></message>
<message><source>On the same scale, position scores {value:.3g}.</source>
  <translation>En la misma escala, la posición obtiene {value:.3g}.</translation></message>
<message><source>On which hand the beds dip, looking along a strike. With auto it is the right, and ambiguous data stop the run.</source>
  <translation>Hacia qué mano buzan los estratos, mirando según el rumbo. Con auto es la derecha, y una duda detiene la ejecución.</translation></message>
<message><source>On {count} samples that the method did not see, ± one standard error. Accuracy is the share of samples predicted right, and the Rand index the share of pairs rightly put together or apart. The Brier score and the calibration error judge the probabilities: lower is better.</source>
  <translation>Sobre {count} muestras que el método no vio, ± un error típico. La exactitud es la proporción de muestras bien predichas, y el índice de Rand, la de pares correctamente unidos o separados. La puntuación de Brier y el error de calibración juzgan las probabilidades: cuanto menores, mejor.</translation></message>
<message><source>On {count} samples that the method did not see, ± one standard error. RMSE is the typical error, R² the share of the variance explained, and bias the mean error. A calibrated 80% interval holds about 80% of the samples.</source>
  <translation>Sobre {count} muestras que el método no vio, ± un error típico. El RMSE es el error habitual; R², la proporción de varianza explicada, y el sesgo, el error medio. Un intervalo del 80% calibrado contiene cerca del 80% de las muestras.</translation></message>
<message><source>One HTML page with the maps, scores and method.</source>
  <translation>Una página HTML con los mapas, las puntuaciones y el método.</translation></message>
<message><source>One band per class; by default in the run folder.</source>
  <translation>Una banda por clase; por defecto en la carpeta de ejecución.</translation></message>
<message><source>One field for each part of the whole, all in the same unit, such as sand, silt and clay.</source>
  <translation>Un campo por cada parte del total, todos en la misma unidad, como arena, limo y arcilla.</translation></message>
<message><source>One for each layer, in order. Text is categorical; so are numbers listed under “Categorical predictors”.</source>
  <translation>Uno por capa, en orden. El texto es categórico, y también los números indicados en «Predictores categóricos».</translation></message>
<message><source>One line, straight or bent. Its first vertex is on the left of the section.</source>
  <translation>Una línea, recta o quebrada. Su primer vértice queda a la izquierda del corte.</translation></message>
<message><source>One of binding (hard data), training (soft data) or auto for each sample layer, in order. With auto, polygons that cover most of the area are taken for an old map, and all else is hard data.</source>
  <translation>Uno de binding (datos duros), training (datos blandos) o auto para cada capa de muestras, en orden. Con auto, los polígonos que cubren la mayor parte del área se toman como mapa antiguo, y todo lo demás son datos duros.</translation></message>
<message><source>One of several classes</source>
  <translation>Una de varias clases</translation></message>
<message><source>One row per band, both counted from 1. A predictor with no row gives all its bands.</source>
  <translation>Una fila por banda; ambos se cuentan desde 1. Un predictor sin fila aporta todas sus bandas.</translation></message>
<message><source>One unit to a line, with the words that mark it, as in Granite: granit, pegmatite</source>
  <translation>Una unidad por línea, con las palabras que la señalan, como en Granito: granit, pegmatita</translation></message>
<message><source>Only for: {methods}.</source>
  <translation>Solo para: {methods}.</translation></message>
<message><source>Only polygons that are soft data, such as an old map's, have these classes: {names}.</source>
  <translation>Solo polígonos de datos blandos, como los de un mapa antiguo, tienen estas clases: {names}.</translation></message>
<message><source>Open</source>
  <translation>Abrir</translation></message>
<message><source>Open Terminal and run this, with the name of your QGIS application:</source>
  <translation>Abra Terminal y ejecute esto, con el nombre de su aplicación QGIS:</translation></message>
<message><source>Open a class table…</source>
  <translation>Abrir una tabla de clases…</translation></message>
<message><source>Open a terminal and run this. It writes only to your home folder:</source>
  <translation>Abra una terminal y ejecute esto. Solo escribe en su carpeta personal:</translation></message>
<message><source>Open the OSGeo4W Shell from the Start menu and run:</source>
  <translation>Abra OSGeo4W Shell desde el menú Inicio y ejecute:</translation></message>
<message><source>Open the log</source>
  <translation>Abrir el registro</translation></message>
<message><source>Open the run folder</source>
  <translation>Abrir la carpeta de ejecución</translation></message>
<message><source>Options not to inherit from the earlier run, such as faults, or single layers, as in contacts=monday.gpkg.</source>
  <translation>Opciones que no se heredan de la ejecución anterior, como faults, o capas sueltas, como en contacts=monday.gpkg.</translation></message>
<message><source>Order</source>
  <translation>Orden</translation></message>
<message><source>Outlines the ground where the prediction confidently differs from an existing map.</source>
  <translation>Delimita el terreno donde la predicción difiere con confianza de un mapa existente.</translation></message>
<message><source>Outlining targets</source>
  <translation>Delimitando blancos</translation></message>
<message><source>Output folder</source>
  <translation>Carpeta de salida</translation></message>
<message><source>Outputs</source>
  <translation>Salidas</translation></message>
<message><source>Outside the area</source>
  <translation>Fuera del área</translation></message>
<message><source>Outside the area of applicability</source>
  <translation>Fuera del área de aplicabilidad</translation></message>
<message><source>Outside the column, and so drawn only at the surface: {names}. The beds continue beneath those that the class table marks as cover.</source>
  <translation>Fuera de la columna, y por eso dibujadas solo en superficie: {names}. Las capas continúan bajo las que la tabla de clases marca como cobertera.</translation></message>
<message><source>Overlapping intervals disagree</source>
  <translation>Intervalos solapados que discrepan</translation></message>
<message><source>Overruled by: {evidence}</source>
  <translation>Desestimada por: {evidence}</translation></message>
<message><source>Overruled in its cell</source>
  <translation>Desestimada en su celda</translation></message>
<message><source>Overruled in some cells</source>
  <translation>Desestimada en algunas celdas</translation></message>
<message><source>Overturned</source>
  <translation>Invertida</translation></message>
<message><source>Overturned field</source>
  <translation>Campo de inversión</translation></message>
<message><source>Overwrite</source>
  <translation>Sobrescribir</translation></message>
<message><source>P50 (P10 to P90) of {count} realisations.</source>
  <translation>P50 (P10 a P90) de {count} realizaciones.</translation></message>
<message><source>Paint</source>
  <translation>Pintar</translation></message>
<message><source>Painted areas</source>
  <translation>Áreas pintadas</translation></message>
<message><source>Painted lines</source>
  <translation>Líneas pintadas</translation></message>
<message><source>Painted points</source>
  <translation>Puntos pintados</translation></message>
<message><source>Painted units</source>
  <translation>Unidades pintadas</translation></message>
<message><source>Painted units edit a finished map and train no model, so they change no score.</source>
  <translation>Las unidades pintadas modifican un mapa terminado y no entrenan ningún modelo, así que no cambian ninguna puntuación.</translation></message>
<message><source>Paired predictors</source>
  <translation>Predictores emparejados</translation></message>
<message><source>Paler: extrapolated</source>
  <translation>Más pálido: extrapolado</translation></message>
<message><source>Paper</source>
  <translation>Papel</translation></message>
<message><source>Part of the old map</source>
  <translation>Parte del mapa antiguo</translation></message>
<message><source>Pass over gaps</source>
  <translation>Pasar por alto los huecos</translation></message>
<message><source>Percentile</source>
  <translation>Percentil</translation></message>
<message><source>Percentile of the area</source>
  <translation>Percentil del área</translation></message>
<message><source>Permutation importance</source>
  <translation>Importancia por permutación</translation></message>
<message><source>Pick a unit from the map, or click it in the legend</source>
  <translation>Tome una unidad del mapa, o haga clic en ella en la leyenda</translation></message>
<message><source>Picture</source>
  <translation>Imagen</translation></message>
<message><source>Points to connect</source>
  <translation>Puntos que conectar</translation></message>
<message><source>Points with a dip, and a dip direction or strike. Without a dip they give a trend.</source>
  <translation>Puntos con buzamiento y dirección de buzamiento o rumbo. Sin buzamiento dan una tendencia.</translation></message>
<message><source>Points, lines or polygons, each with a class that is not there.</source>
  <translation>Puntos, líneas o polígonos, cada uno con una clase que no está allí.</translation></message>
<message><source>Points, or a table with each hole's x and y.</source>
  <translation>Puntos, o una tabla con x e y de cada sondeo.</translation></message>
<message><source>Polygon layers, such as a soil map, each with a field that is a predictor.</source>
  <translation>Capas de polígonos, como un mapa de suelos, cada una con un campo que es un predictor.</translation></message>
<message><source>Polygon predictors</source>
  <translation>Predictores poligonales</translation></message>
<message><source>Polygons</source>
  <translation>Polígonos</translation></message>
<message><source>Polygons inside which the previous run's map stays as it is. Evidence that contradicts it is listed.</source>
  <translation>Polígonos dentro de los cuales el mapa de la ejecución anterior queda como está. Se enumera la evidencia que lo contradice.</translation></message>
<message><source>Polygons of the old map without a unit, left out: {count}.</source>
  <translation>Polígonos del mapa antiguo sin unidad, descartados: {count}.</translation></message>
<message><source>Polygons of {layer} of which only the mapped part is counted: {count} ({names}).</source>
  <translation>Polígonos de {layer} de los que solo se cuenta la parte cartografiada: {count} ({names}).</translation></message>
<message><source>Polygons that every stop must lie in.</source>
  <translation>Polígonos dentro de los que debe estar cada parada.</translation></message>
<message><source>Polygons to map within. Samples outside them are used too, except by validate, apply, prospectivity and exact-published.</source>
  <translation>Polígonos dentro de los que cartografiar. Las muestras exteriores también se usan, salvo en validate, apply, prospectivity y exact-published.</translation></message>
<message><source>Polygons to start from. Their linework stays unless the evidence says otherwise.</source>
  <translation>Polígonos de partida. Su trazado se mantiene salvo que la evidencia diga otra cosa.</translation></message>
<message><source>Polygons to summarise</source>
  <translation>Polígonos que resumir</translation></message>
<message><source>Polygons: {count}. Under {area} but kept for a sample: {kept}.</source>
  <translation>Polígonos: {count}. Menores de {area} pero conservados por una muestra: {kept}.</translation></message>
<message><source>Potential field</source>
  <translation>Campo potencial</translation></message>
<message><source>Precision</source>
  <translation>Precisión</translation></message>
<message><source>Predict a class map</source>
  <translation>Predecir un mapa de clases</translation></message>
<message><source>Predict a composition</source>
  <translation>Predecir una composición</translation></message>
<message><source>Predict a map of values</source>
  <translation>Predecir un mapa de valores</translation></message>
<message><source>Predicted</source>
  <translation>Predicho</translation></message>
<message><source>Predicted bedrock and cover</source>
  <translation>Sustrato y cobertera predichos</translation></message>
<message><source>Predicted classes of {field}</source>
  <translation>Clases predichas de {field}</translation></message>
<message><source>Predicted geological map</source>
  <translation>Mapa geológico predicho</translation></message>
<message><source>Predicted map of “{field}”</source>
  <translation>Mapa predicho de «{field}»</translation></message>
<message><source>Prediction</source>
  <translation>Predicción</translation></message>
<message><source>Prediction-rate curve</source>
  <translation>Curva de tasa de predicción</translation></message>
<message><source>Predictor</source>
  <translation>Predictor</translation></message>
<message><source>Predictor fields</source>
  <translation>Campos predictores</translation></message>
<message><source>Predictor number</source>
  <translation>Número de predictor</translation></message>
<message><source>Predictors</source>
  <translation>Predictores</translation></message>
<message><source>Predictors that are directions, such as aspect. Each is replaced by its sine and its cosine.</source>
  <translation>Predictores que son direcciones, como la orientación. Cada uno se sustituye por su seno y su coseno.</translation></message>
<message><source>Predictors that are elevations. Each adds slope, northness, eastness, curvature and relief.</source>
  <translation>Predictores que son elevaciones. Cada uno añade pendiente, orientación norte y este, curvatura y relieve.</translation></message>
<message><source>Predictors that are magnetic or gravity fields. Each adds gradients, curvature and texture.</source>
  <translation>Predictores que son campos magnéticos o gravimétricos. Cada uno añade gradientes, curvatura y textura.</translation></message>
<message><source>Predictors that are measurements, although their files have a colour table or class names.</source>
  <translation>Predictores que son medidas, aunque sus archivos tengan una tabla de colores o nombres de clases.</translation></message>
<message><source>Predictors whose values are codes, such as land cover, by band description or else file name.</source>
  <translation>Predictores cuyos valores son códigos, como la cobertura del suelo, por descripción de banda o, si no, nombre de archivo.</translation></message>
<message><source>Predictors, or whole files, of radiometrics or imagery. Each pair adds its ratio.</source>
  <translation>Predictores, o archivos enteros, de radiometría o imágenes. Cada par añade su cociente.</translation></message>
<message><source>Predictors: {count}. Grid: {columns:,} × {rows:,} cells of {width:.4g} × {height:.4g} m.</source>
  <translation>Predictores: {count}. Malla: {columns:,} × {rows:,} celdas de {width:.4g} × {height:.4g} m.</translation></message>
<message><source>Previous change</source>
  <translation>Cambio anterior</translation></message>
<message><source>Previous run</source>
  <translation>Ejecución anterior</translation></message>
<message><source>Principal component scores of “{name}” before and after conditioning</source>
  <translation>Puntuaciones de los componentes principales de «{name}» antes y después del condicionamiento</translation></message>
<message><source>Probabilities</source>
  <translation>Probabilidades</translation></message>
<message><source>Probabilities from {count} realisations.</source>
  <translation>Probabilidades en {count} realizaciones.</translation></message>
<message><source>Probability of the class shown</source>
  <translation>Probabilidad de la clase mostrada</translation></message>
<message><source>Probability of the predicted class</source>
  <translation>Probabilidad de la clase predicha</translation></message>
<message><source>Probability of the texture class</source>
  <translation>Probabilidad de la clase textural</translation></message>
<message><source>Probable</source>
  <translation>Probable</translation></message>
<message><source>Probably not one body</source>
  <translation>Probablemente no es un solo cuerpo</translation></message>
<message><source>Probably one body</source>
  <translation>Probablemente un solo cuerpo</translation></message>
<message><source>Projection distance (m)</source>
  <translation>Distancia de proyección (m)</translation></message>
<message><source>Prospectivity</source>
  <translation>Prospectividad</translation></message>
<message><source>Prospectivity for {layer}</source>
  <translation>Prospectividad para {layer}</translation></message>
<message><source>Prospectivity needs at least two occurrences where the predictors have data, and {layer} has {count} of {total}. Add occurrences, or map a larger area.</source>
  <translation>La prospectividad necesita al menos dos indicios donde los predictores tengan datos, y {layer} tiene {count} de {total}. Añada indicios o cartografíe un área mayor.</translation></message>
<message><source>Prospectivity, with the occurrences and the ranks of the top targets</source>
  <translation>Prospectividad, con los indicios y el orden de los mejores blancos</translation></message>
<message><source>Proximity to known occurrences</source>
  <translation>Proximidad a indicios conocidos</translation></message>
<message><source>Python packages are missing or broken: {names}. The Exact Forest panel can install them.</source>
  <translation>Faltan paquetes de Python o están dañados: {names}. El panel de Exact Forest puede instalarlos.</translation></message>
<message><source>QGIS cannot read some letters of “{layer}”. Set the encoding in the layer's properties.</source>
  <translation>QGIS no puede leer algunas letras de «{layer}». Defina la codificación en las propiedades de la capa.</translation></message>
<message><source>QGIS could read only {count:,} of the {total:,} features of “{layer}”. Check that its file is there and complete, and reload the layer.</source>
  <translation>QGIS solo pudo leer {count:,} de los {total:,} objetos de «{layer}». Compruebe que su archivo existe y está completo, y vuelva a cargar la capa.</translation></message>
<message><source>Quadratic programs on their signed distances gave {realisations} exact maps.</source>
  <translation>Los programas cuadráticos sobre sus distancias con signo dieron {realisations} mapas exactos.</translation></message>
<message><source>Quantiles</source>
  <translation>Cuantiles</translation></message>
<message><source>RMSE</source>
  <translation>RMSE</translation></message>
<message><source>Radiometrics, imagery</source>
  <translation>Radiometría, imágenes</translation></message>
<message><source>Radius</source>
  <translation>Radio</translation></message>
<message><source>Rand index</source>
  <translation>Índice de Rand</translation></message>
<message><source>Random ranking</source>
  <translation>Orden aleatorio</translation></message>
<message><source>Random seed</source>
  <translation>Semilla aleatoria</translation></message>
<message><source>Rank</source>
  <translation>Puesto</translation></message>
<message><source>Ranks the area by its likeness to known occurrences, as a percentile. It needs no barren sites, and is tested on whole districts that it held out. “Draw polygons and contacts” then outlines ranked targets.</source>
  <translation>Ordena el área por su parecido con los indicios conocidos, como percentil. No necesita sitios estériles y se valida con distritos enteros reservados. Después, “Dibujar polígonos y contactos” delimita blancos ordenados.</translation></message>
<message><source>Ranks well-spread points where an observation would improve the map most, or settle whether a cut-off is exceeded. Given a start and a distance, it plans a round trip through them.</source>
  <translation>Ordena puntos bien repartidos donde una observación mejoraría más el mapa o resolvería si se supera una ley de corte. Con un inicio y una distancia, planifica un circuito por ellos.</translation></message>
<message><source>Raster calculator expression</source>
  <translation>Expresión de la calculadora ráster</translation></message>
<message><source>Rasters in any format, grid and CRS. Every band is a predictor.</source>
  <translation>Rásteres en cualquier formato, malla y SRC. Cada banda es un predictor.</translation></message>
<message><source>Ratios</source>
  <translation>Cocientes</translation></message>
<message><source>Ratios need from 2 to {limit} bands of one file, or as many files of one band, not: {names}.</source>
  <translation>Los cocientes necesitan de 2 a {limit} bandas de un archivo, u otros tantos archivos de una banda, no: {names}.</translation></message>
<message><source>Read as one mosaic, {name}: {tiles}.</source>
  <translation>Se leen como un solo mosaico, {name}: {tiles}.</translation></message>
<message><source>Reading the inputs</source>
  <translation>Leyendo las entradas</translation></message>
<message><source>Reading the inputs…</source>
  <translation>Leyendo las entradas…</translation></message>
<message><source>Reading the map</source>
  <translation>Leyendo el mapa</translation></message>
<message><source>Reading the samples</source>
  <translation>Leyendo las muestras</translation></message>
<message><source>Readings in {layer} with a direction and a dip of 0, which are taken as horizontal: {count}. If 0 means not measured, leave the dip blank.</source>
  <translation>Medidas de {layer} con dirección y buzamiento 0, que se toman como horizontales: {count}. Si 0 significa no medido, deje el buzamiento en blanco.</translation></message>
<message><source>Reads the predictors and samples as a run would, and lists the grid, the classes and any problems.</source>
  <translation>Lee los predictores y las muestras como lo haría una ejecución, y enumera la malla, las clases y los problemas.</translation></message>
<message><source>Realisations</source>
  <translation>Realizaciones</translation></message>
<message><source>Realisations and ranges</source>
  <translation>Realizaciones e intervalos</translation></message>
<message><source>Recall</source>
  <translation>Sensibilidad</translation></message>
<message><source>Recall is how often a sample of the class is recognised; precision is how often a prediction of the class is right. A class needs {count} separate observations to be tested.</source>
  <translation>La sensibilidad indica con qué frecuencia se reconoce una muestra de la clase; la precisión, con qué frecuencia acierta una predicción de la clase. Una clase necesita {count} observaciones independientes para evaluarse.</translation></message>
<message><source>Redo</source>
  <translation>Rehacer</translation></message>
<message><source>Reduce only the uncertainty about the contact between these two classes.</source>
  <translation>Resolver solo dónde se tocan estas dos clases.</translation></message>
<message><source>Reduce only the uncertainty about the extent of this class.</source>
  <translation>Resolver solo dónde está esta clase.</translation></message>
<message><source>Reduce only the uncertainty inside these polygons. The route may leave them.</source>
  <translation>Resolver solo el terreno de estos polígonos. La ruta puede salir de ellos.</translation></message>
<message><source>Reference grid</source>
  <translation>Malla de referencia</translation></message>
<message><source>References</source>
  <translation>Referencias</translation></message>
<message><source>Regression-kriging of indicators: multinomial logistic regression, with each class's residual kriged from the {count} nearest samples under a fitted variogram.</source>
  <translation>Regresión-kriging de indicadores: regresión logística multinomial, con el residuo de cada clase krigeado a partir de las {count} muestras más cercanas con un variograma ajustado.</translation></message>
<message><source>Reject</source>
  <translation>Rechazar</translation></message>
<message><source>Reliability</source>
  <translation>Fiabilidad</translation></message>
<message><source>Reliability diagram: calibrated probabilities lie on the dashed line</source>
  <translation>Diagrama de fiabilidad: las probabilidades calibradas quedan sobre la línea discontinua</translation></message>
<message><source>Relief from {name}, lit from the north-west.</source>
  <translation>Relieve de {name}, iluminado desde el noroeste.</translation></message>
<message><source>Remove this run from the project, and move {directory} with all that it holds to the trash?</source>
  <translation>¿Quitar esta ejecución del proyecto y enviar {directory} con todo su contenido a la papelera?</translation></message>
<message><source>Repair</source>
  <translation>Reparar</translation></message>
<message><source>Repeated collars disagree</source>
  <translation>Bocas repetidas que discrepan</translation></message>
<message><source>Repeats another interval</source>
  <translation>Repite otro intervalo</translation></message>
<message><source>Replace earlier results, once the new ones are complete.</source>
  <translation>Reemplazar los resultados anteriores cuando los nuevos estén completos.</translation></message>
<message><source>Report</source>
  <translation>Informe</translation></message>
<message><source>Restore the old unit, except at the stations.</source>
  <translation>Restaurar la unidad antigua, salvo en las estaciones.</translation></message>
<message><source>Reversed or missing depths</source>
  <translation>Profundidades invertidas o ausentes</translation></message>
<message><source>Revisions</source>
  <translation>Revisiones</translation></message>
<message><source>Ridge logistic regression</source>
  <translation>Regresión logística ridge</translation></message>
<message><source>Right</source>
  <translation>Derecha</translation></message>
<message><source>Rise in the held-out Brier score</source>
  <translation>Aumento de la puntuación de Brier en las muestras reservadas</translation></message>
<message><source>Rise in the held-out Brier score of a plain forest</source>
  <translation>Aumento de la puntuación de Brier de un bosque simple en las muestras reservadas</translation></message>
<message><source>Rise in the held-out RMSE</source>
  <translation>Aumento del RMSE en las muestras reservadas</translation></message>
<message><source>Rise in the held-out squared error</source>
  <translation>Aumento del error cuadrático en las muestras reservadas</translation></message>
<message><source>Roads</source>
  <translation>Caminos</translation></message>
<message><source>Roads or tracks that every stop must lie near.</source>
  <translation>Carreteras o pistas cerca de las que debe estar cada parada.</translation></message>
<message><source>Role</source>
  <translation>Función</translation></message>
<message><source>Role field</source>
  <translation>Campo de función</translation></message>
<message><source>Roles of soft data</source>
  <translation>Funciones de los datos blandos</translation></message>
<message><source>Roles of the layers</source>
  <translation>Funciones de las capas</translation></message>
<message><source>Route</source>
  <translation>Ruta</translation></message>
<message><source>Row {row} of {table} contradicts an earlier row for “{value}”. Keep one of them.</source>
  <translation>La fila {row} de {table} contradice una fila anterior para «{value}». Conserve solo una.</translation></message>
<message><source>Row {row} of {table} has no name, and is not used.</source>
  <translation>La fila {row} de {table} no tiene nombre y no se usa.</translation></message>
<message><source>Row {row} of {table} has the colour “{value}”. Write it like #e8b84a.</source>
  <translation>La fila {row} de {table} tiene el color «{value}». Escríbalo como #e8b84a.</translation></message>
<message><source>Row {row} of {table} has the role “{value}”. Write binding, training or ignored.</source>
  <translation>La fila {row} de {table} tiene la función «{value}». Escriba binding, training o ignored.</translation></message>
<message><source>Row {row} of {table} has “{value}” under cover. Write yes or no.</source>
  <translation>La fila {row} de {table} tiene «{value}» en cover. Escriba yes o no.</translation></message>
<message><source>Rules</source>
  <translation>Reglas</translation></message>
<message><source>Rules of up to three conditions</source>
  <translation>Reglas de hasta tres condiciones</translation></message>
<message><source>Run</source>
  <translation>Ejecutar</translation></message>
<message><source>Run afresh</source>
  <translation>Ejecutar desde cero</translation></message>
<message><source>Run folder</source>
  <translation>Carpeta de ejecución</translation></message>
<message><source>Run {number} ({field})</source>
  <translation>Ejecución {number} ({field})</translation></message>
<message><source>Run {number} ({field}), revised</source>
  <translation>Ejecución {number} ({field}), revisada</translation></message>
<message><source>Runner-up class</source>
  <translation>Segunda clase</translation></message>
<message><source>Sample drill holes</source>
  <translation>Muestrear sondeos</translation></message>
<message><source>Sample lines</source>
  <translation>Líneas de muestras</translation></message>
<message><source>Sample polygons</source>
  <translation>Polígonos de muestras</translation></message>
<message><source>Sampled</source>
  <translation>Muestreado</translation></message>
<message><source>Sampled below unlogged ground</source>
  <translation>Muestreado bajo un tramo sin registro</translation></message>
<message><source>Sampler</source>
  <translation>Muestreador</translation></message>
<message><source>Samples</source>
  <translation>Muestras</translation></message>
<message><source>Samples beyond the extent have changed the modelled area, so this is a full fit.</source>
  <translation>Las muestras fuera de la extensión han cambiado el área modelada, por lo que este es un ajuste completo.</translation></message>
<message><source>Samples beyond the extent or the mask also inform the map.</source>
  <translation>Las muestras fuera de la extensión o de la máscara también informan el mapa.</translation></message>
<message><source>Samples of these classes only train the model, so the map may contradict them.</source>
  <translation>Las muestras de estas clases solo entrenan el modelo, así que el mapa puede contradecirlas.</translation></message>
<message><source>Samples overruled by another class at the same position, as in a drill hole: {count}. Keep only the depth that you want to map.</source>
  <translation>Muestras desestimadas por otra clase en la misma posición, como en un sondeo: {count}. Conserve solo la profundidad que quiera cartografiar.</translation></message>
<message><source>Samples overruled by another class in their cell: {count}. A cell size of {size:g} would separate most of them.</source>
  <translation>Muestras desestimadas por otra clase en su celda: {count}. Un tamaño de celda de {size:g} separaría la mayoría.</translation></message>
<message><source>Samples per rule</source>
  <translation>Muestras por regla</translation></message>
<message><source>Samples that share a value, such as a drill hole's name, are held out together when scoring.</source>
  <translation>Las muestras que comparten un valor, como el nombre de un sondeo, se reservan juntas al puntuar.</translation></message>
<message><source>Samples used as soft data: {count:,}.</source>
  <translation>Muestras usadas como datos blandos: {count:,}.</translation></message>
<message><source>Samples whose parts miss {total:g} by more than {tolerance:.0%}: {count:,}. Only their proportions are used. The field “value” of the results' samples has each sum.</source>
  <translation>Muestras cuyas partes difieren de {total:g} en más de un {tolerance:.0%}: {count:,}. Solo se usan sus proporciones. El campo «value» de las muestras de los resultados tiene cada suma.</translation></message>
<message><source>Samples with an uncertain class: {count:,}.</source>
  <translation>Muestras con una clase incierta: {count:,}.</translation></message>
<message><source>Sampling the holes</source>
  <translation>Muestreando los sondeos</translation></message>
<message><source>Save map</source>
  <translation>Guardar mapa</translation></message>
<message><source>Save the class table…</source>
  <translation>Guardar la tabla de clases…</translation></message>
<message><source>Scale</source>
  <translation>Escala</translation></message>
<message><source>Scale, such as 50000 for 1:50 000</source>
  <translation>Escala, como 50000 para 1:50 000</translation></message>
<message><source>Score on this layer instead of on folds. It needs the same field as the samples.</source>
  <translation>Puntuar con esta capa en lugar de con pliegues. Necesita el mismo campo que las muestras.</translation></message>
<message><source>Scored on “{target}” against the rest, so not comparable with the others.</source>
  <translation>Puntuado con «{target}» frente al resto, así que no es comparable con los demás.</translation></message>
<message><source>Scores</source>
  <translation>Puntuaciones</translation></message>
<message><source>Scores any set of methods on the same held-out samples, beside what guessing the commonest class and copying the nearest sample would score. Every method is fitted afresh in each fold.</source>
  <translation>Puntúa cualquier conjunto de métodos con las mismas muestras reservadas, junto a lo que lograrían apostar por la clase más común y copiar la muestra más cercana. Cada método se ajusta de nuevo en cada pliegue.</translation></message>
<message><source>Scores by class</source>
  <translation>Puntuaciones por clase</translation></message>
<message><source>Scores methods for a measurement on the same held-out samples: RMSE, R² and the coverage of their intervals.</source>
  <translation>Puntúa métodos para una medida con las mismas muestras reservadas: RMSE, R² y cobertura de sus intervalos.</translation></message>
<message><source>Section</source>
  <translation>Corte</translation></message>
<message><source>Section {label}–{label}′</source>
  <translation>Corte {label}–{label}′</translation></message>
<message><source>Section {label}–{label}′: {length:,.0f} m long, down to an elevation of {base:,.0f} m. Dips and holes are projected from up to {offset:,.0f} m.</source>
  <translation>Corte {label}–{label}′: {length:,.0f} m de longitud, hasta la cota de {base:,.0f} m. Los buzamientos y los sondeos se proyectan desde un máximo de {offset:,.0f} m.</translation></message>
<message><source>Select</source>
  <translation>Seleccionar</translation></message>
<message><source>Select these samples on the map</source>
  <translation>Seleccionar estas muestras en el mapa</translation></message>
<message><source>Selected features only</source>
  <translation>Solo objetos seleccionados</translation></message>
<message><source>Selected only</source>
  <translation>Solo seleccionados</translation></message>
<message><source>Semivariance</source>
  <translation>Semivarianza</translation></message>
<message><source>Separate the numbers with spaces.</source>
  <translation>Separe los números con espacios.</translation></message>
<message><source>Separate them with semicolons.</source>
  <translation>Sepárelos con punto y coma.</translation></message>
<message><source>Separator of alternatives</source>
  <translation>Separador de alternativas</translation></message>
<message><source>Series</source>
  <translation>Serie</translation></message>
<message><source>Set either “Cut by quantiles” or “Cut at breaks”, not both.</source>
  <translation>Defina «Cortar por cuantiles» o «Cortar en umbrales», no ambos.</translation></message>
<message><source>Set the role</source>
  <translation>Asignar la función</translation></message>
<message><source>Shaded relief</source>
  <translation>Relieve sombreado</translation></message>
<message><source>Shapes with the class field, or class. They edit the map near them, but never overrule a sample.</source>
  <translation>Formas con el campo de clase, o class. Modifican el mapa a su alrededor, pero nunca prevalecen sobre una muestra.</translation></message>
<message><source>Share</source>
  <translation>Proporción</translation></message>
<message><source>Share fields</source>
  <translation>Campos de proporciones</translation></message>
<message><source>Share of spatial trees</source>
  <translation>Proporción de árboles espaciales</translation></message>
<message><source>Share of the area, from the highest score down</source>
  <translation>Proporción del área, de mayor a menor puntuación</translation></message>
<message><source>Share within the distance</source>
  <translation>Proporción dentro de la distancia</translation></message>
<message><source>Sheet</source>
  <translation>Hoja</translation></message>
<message><source>Short-range share</source>
  <translation>Proporción de corto alcance</translation></message>
<message><source>Show an earlier run</source>
  <translation>Mostrar una ejecución anterior</translation></message>
<message><source>Show realisation</source>
  <translation>Mostrar la realización</translation></message>
<message><source>Signed distance to “{name}” in the first tree</source>
  <translation>Distancia con signo a «{name}» en el primer árbol</translation></message>
<message><source>Sinistral fault</source>
  <translation>Falla sinistral</translation></message>
<message><source>Sites that were tested and found barren. All other ground is unlabelled.</source>
  <translation>Sitios que se investigaron y resultaron estériles. El resto del terreno queda sin etiquetar.</translation></message>
<message><source>Slivers with no sample, too narrow for a square of {width:,.0f} m, are no changes: {count:,}.</source>
  <translation>Las franjas sin muestras, demasiado estrechas para un cuadrado de {width:,.0f} m, no son cambios: {count:,}.</translation></message>
<message><source>Smaller too, with no neighbour to join: {count}.</source>
  <translation>También menores, sin vecino al que unirse: {count}.</translation></message>
<message><source>Smoothing</source>
  <translation>Suavizado</translation></message>
<message><source>Smoothing boundaries</source>
  <translation>Suavizando límites</translation></message>
<message><source>Soft data</source>
  <translation>Datos blandos</translation></message>
<message><source>Soil texture</source>
  <translation>Textura del suelo</translation></message>
<message><source>Some of the new samples are soft data, so this is a full fit.</source>
  <translation>Algunas de las muestras nuevas son datos blandos, por lo que se hace un ajuste completo.</translation></message>
<message><source>Some of the samples lie beyond this sheet.</source>
  <translation>Algunas muestras quedan fuera de esta hoja.</translation></message>
<message><source>Source</source>
  <translation>Fuente</translation></message>
<message><source>Sources</source>
  <translation>Fuentes</translation></message>
<message><source>Spelt almost like units that you named: {names}. Name them too, or rename them.</source>
  <translation>Se escriben casi como unidades que usted indicó: {names}. Indíquelas también o cámbieles el nombre.</translation></message>
<message><source>Split only at the edges of bins: of equal width, of equal frequency, or found from the classes (MDLP).</source>
  <translation>Dividir solo en los bordes de intervalos: de igual anchura, de igual frecuencia u obtenidos de las clases (MDLP).</translation></message>
<message><source>Standard deviation</source>
  <translation>Desviación típica</translation></message>
<message><source>Standard error</source>
  <translation>Error estándar</translation></message>
<message><source>Standard error of the percentile</source>
  <translation>Error estándar del percentil</translation></message>
<message><source>Start</source>
  <translation>Inicio</translation></message>
<message><source>Starting…</source>
  <translation>Iniciando…</translation></message>
<message><source>Station</source>
  <translation>Estación</translation></message>
<message><source>Statistics</source>
  <translation>Estadísticas</translation></message>
<message><source>Status</source>
  <translation>Estado</translation></message>
<message><source>Stops</source>
  <translation>Paradas</translation></message>
<message><source>Stops in cover</source>
  <translation>Termina en la cobertera</translation></message>
<message><source>Straight line</source>
  <translation>Línea recta</translation></message>
<message><source>Stratigraphic column</source>
  <translation>Columna estratigráfica</translation></message>
<message><source>Strike</source>
  <translation>Rumbo</translation></message>
<message><source>Strike field</source>
  <translation>Campo de rumbo</translation></message>
<message><source>Strike rule</source>
  <translation>Regla del rumbo</translation></message>
<message><source>Such as 0 for not analysed. -999, -9999 and the like are recognised automatically.</source>
  <translation>Por ejemplo, 0 para no analizado. No hace falta indicar -999, -9999 y similares.</translation></message>
<message><source>Such as traverses, outcrops or an old map.</source>
  <translation>Como itinerarios, afloramientos o un mapa antiguo.</translation></message>
<message><source>Suggest the next stops</source>
  <translation>Sugerir las próximas paradas</translation></message>
<message><source>Suggested stop</source>
  <translation>Parada sugerida</translation></message>
<message><source>Suggested stops: {count}.</source>
  <translation>Paradas sugeridas: {count}.</translation></message>
<message><source>Summarise</source>
  <translation>Resumir</translation></message>
<message><source>Summarise a polygon that you draw on the map.</source>
  <translation>Resume un polígono que dibuje en el mapa.</translation></message>
<message><source>Summarise the realisations</source>
  <translation>Resumir las realizaciones</translation></message>
<message><source>Summarised polygons</source>
  <translation>Polígonos resumidos</translation></message>
<message><source>Summarising the realisations</source>
  <translation>Resumiendo las realizaciones</translation></message>
<message><source>Summary</source>
  <translation>Resumen</translation></message>
<message><source>Survey depth column</source>
  <translation>Columna de profundidad de la medición</translation></message>
<message><source>Surveys</source>
  <translation>Mediciones de desviación</translation></message>
<message><source>Swap the sides</source>
  <translation>Intercambiar los lados</translation></message>
<message><source>Symbols</source>
  <translation>Símbolos</translation></message>
<message><source>THEN</source>
  <translation>ENTONCES</translation></message>
<message><source>Take</source>
  <translation>Extraer</translation></message>
<message><source>Take a frame of zeros, and positive values such as 9999, for measurements and not for undeclared fill.</source>
  <translation>Toma un marco de ceros, y valores positivos como 9999, como medidas y no como relleno sin declarar.</translation></message>
<message><source>Take in</source>
  <translation>Incorporar</translation></message>
<message><source>Take the selected units out of the column</source>
  <translation>Sacar de la columna las unidades seleccionadas</translation></message>
<message><source>Taken for bedrock: {units}.</source>
  <translation>Se toman como sustrato rocoso: {units}.</translation></message>
<message><source>Taken for fill, although not declared as NoData: {values} in {layers}. About {cells:,} cells are mapped from the other predictors, and {excluded:,} that have no other are left out. To keep zeros and positive values, set “Keep flat edges”.</source>
  <translation>Se toma como relleno, aunque no está declarado como sin datos: {values} en {layers}. Unas {cells:,} celdas se cartografían con los demás predictores, y se omiten {excluded:,} que no tienen otro. Para conservar los ceros y los valores positivos, active «Conservar bordes planos».</translation></message>
<message><source>Taken for unlogged ground: {units}.</source>
  <translation>Se toman como tramos sin registro: {units}.</translation></message>
<message><source>Taken to mean no class: {names}.</source>
  <translation>Se entienden como sin clase: {names}.</translation></message>
<message><source>Target</source>
  <translation>Blanco</translation></message>
<message><source>Target class</source>
  <translation>Clase objetivo</translation></message>
<message><source>Targets</source>
  <translation>Blancos</translation></message>
<message><source>Targets above {cutoff} with a probability of at least {chance:.0%}: {count}, on {area}.</source>
  <translation>Blancos por encima de {cutoff} con una probabilidad de al menos {chance:.0%}: {count}, en {area}.</translation></message>
<message><source>Targets are ranked by their expected area above the cut-off. For P10, P50 and P90, make the map with “Write the realisations” (--realisation-bands).</source>
  <translation>Los blancos se ordenan por su área esperada por encima de la ley de corte. Para obtener P10, P50 y P90, genere el mapa con “Escribir las realizaciones” (--realisation-bands).</translation></message>
<message><source>Targets from percentile {percentile:g}, at least {distance:,.0f} m from a known occurrence: {count}, on {area}.</source>
  <translation>Blancos desde el percentil {percentile:g}, a {distance:,.0f} m o más de un indicio conocido: {count}, en {area}.</translation></message>
<message><source>Terrain</source>
  <translation>Terreno</translation></message>
<message><source>Test cells that also hold a training sample, and are not scored: {count}.</source>
  <translation>Celdas de prueba que también contienen una muestra de entrenamiento y no se puntúan: {count}.</translation></message>
<message><source>Test samples</source>
  <translation>Muestras de prueba</translation></message>
<message><source>Test samples take the place of folds. Leave the fold options unset.</source>
  <translation>Las muestras de prueba sustituyen a los pliegues. Deje sin definir las opciones de pliegues.</translation></message>
<message><source>Tested samples</source>
  <translation>Muestras evaluadas</translation></message>
<message><source>Testing {method}</source>
  <translation>Evaluando {method}</translation></message>
<message><source>Text encoding</source>
  <translation>Codificación del texto</translation></message>
<message><source>That rock can be a boulder or bedrock. Set “Top of bedrock” to sample these holes.</source>
  <translation>Esa roca puede ser un bloque o el sustrato rocoso. Defina «Techo del sustrato rocoso» para muestrear estos sondeos.</translation></message>
<message><source>The 80% interval holds {share:.1%} of the samples.</source>
  <translation>El intervalo del 80% contiene el {share:.1%} de las muestras.</translation></message>
<message><source>The Dask cluster at {address} failed: {reason}. Check that it runs, and that its workers have Exact Forest and the rasters.</source>
  <translation>El clúster Dask en {address} falló: {reason}. Compruebe que está en marcha y que sus nodos tienen Exact Forest y los rásteres.</translation></message>
<message><source>The Python of QGIS has no pip. Install it with your system's package manager (on Debian and Ubuntu: sudo apt install python3-pip), and click Install again.</source>
  <translation>El Python de QGIS no tiene pip. Instálelo con el gestor de paquetes del sistema (en Debian y Ubuntu: sudo apt install python3-pip) y vuelva a pulsar «Instalar».</translation></message>
<message><source>The Python of QGIS was not found. Follow the manual steps.</source>
  <translation>No se encontró el Python de QGIS. Siga los pasos manuales.</translation></message>
<message><source>The Python package {name} is missing or broken: {reason}. Install it with pip or conda, or in QGIS from the Exact Forest panel.</source>
  <translation>El paquete de Python {name} falta o está dañado: {reason}. Instálelo con pip o conda o, en QGIS, desde el panel de Exact Forest.</translation></message>
<message><source>The accuracy could not be estimated: {reason}</source>
  <translation>No se pudo estimar la exactitud: {reason}</translation></message>
<message><source>The accuracy was not estimated.</source>
  <translation>No se estimó la exactitud.</translation></message>
<message><source>The address of a Dask cluster that maps the tiles. Its workers need this package and the rasters.</source>
  <translation>La dirección de un clúster Dask que cartografía las teselas. Sus nodos necesitan este paquete y los rásteres.</translation></message>
<message><source>The address of a Dask scheduler cannot hold a password or token. Give tcp://HOST:PORT.</source>
  <translation>La dirección de un planificador Dask no puede contener una contraseña ni un token. Indique tcp://HOST:PORT.</translation></message>
<message><source>The angles of {name} are taken for radians.</source>
  <translation>Los ángulos de {name} se toman como radianes.</translation></message>
<message><source>The bedrock beneath the stippled cover is predicted without the samples of cover.</source>
  <translation>El sustrato bajo la cobertera punteada se predice sin las muestras de cobertera.</translation></message>
<message><source>The changes are too many to draw, so those under {area} have no polygon.</source>
  <translation>Hay demasiados cambios para dibujarlos, así que los menores de {area} no tienen polígono.</translation></message>
<message><source>The class map; by default in the run folder.</source>
  <translation>El mapa de clases; por defecto en la carpeta de ejecución.</translation></message>
<message><source>The class or value field of each further layer, in order; by default named like the first layer's.</source>
  <translation>El campo de clase o valor de cada capa adicional, en orden; por defecto, el que se llama como el de la primera capa.</translation></message>
<message><source>The class to tell from all others, such as ore. Of two classes, by default the rarer.</source>
  <translation>La clase que distinguir de todas las demás, como la mena. Con dos clases, por defecto la menos frecuente.</translation></message>
<message><source>The classes are cut differently, so this is a full fit that replaces the earlier ones.</source>
  <translation>Las clases tienen otros cortes, así que este es un ajuste completo que sustituye a las anteriores.</translation></message>
<message><source>The cluster has no workers left. Waiting {seconds} seconds for one.</source>
  <translation>Al clúster no le queda ningún nodo. Se esperará {seconds} segundos a que haya uno.</translation></message>
<message><source>The datatype line in {name} is not understood. In a text editor, delete any spaces at its end.</source>
  <translation>No se entiende la línea datatype de {name}. Con un editor de texto, borre los espacios que haya al final.</translation></message>
<message><source>The default, exact, honours every sample and needs no tuning.</source>
  <translation>El predeterminado, exact, respeta todas las muestras y no necesita ajustes.</translation></message>
<message><source>The discriminant separates under 80% of its own training samples: do not rely on it.</source>
  <translation>El discriminante separa menos del 80% de sus propias muestras de entrenamiento: no se fíe de él.</translation></message>
<message><source>The drawing</source>
  <translation>El dibujo</translation></message>
<message><source>The earlier model lacks the class {names}, so this is a full fit.</source>
  <translation>El modelo anterior no conoce la clase {names}, así que se hace un ajuste completo.</translation></message>
<message><source>The earlier run has no layer {name} under “{option}” to drop. It has: {names}.</source>
  <translation>La ejecución anterior no tiene ninguna capa {name} en «{option}» que descartar. Tiene: {names}.</translation></message>
<message><source>The earlier run has “{option}”, which {method} cannot use. Change the method, or enter {key} under “Drop”.</source>
  <translation>La ejecución anterior tiene «{option}», que {method} no puede usar. Cambie el método o escriba {key} en «Descartar».</translation></message>
<message><source>The earlier run used {name} under “{option}”, and it cannot be found. Give it again, or enter {key} under “Drop”.</source>
  <translation>La ejecución anterior usó {name} en «{option}», y no se encuentra. Indíquelo de nuevo o escriba {key} en «Descartar».</translation></message>
<message><source>The earlier run's {name} cannot be found, so the layers given under “{option}” replace it.</source>
  <translation>No se encuentra {name} de la ejecución anterior, así que lo sustituyen las capas indicadas en «{option}».</translation></message>
<message><source>The edit lies outside the mapped area. Draw on the map, and in the map's CRS.</source>
  <translation>La edición queda fuera del área cartografiada. Dibuje sobre el mapa, y en el SRC del mapa.</translation></message>
<message><source>The estimate is the proportion of the map expected to show the right class, ± one standard error. It is the cross-validated accuracy, adjusted for the model's confidence over the whole map. The figures below all come from the held-out samples, so compare them with each other.</source>
  <translation>La estimación es la proporción del mapa que se espera que muestre la clase correcta, ± un error estándar. Es la exactitud de la validación cruzada, ajustada según la confianza del modelo en todo el mapa. Todas las cifras siguientes proceden de las muestras reservadas, así que compárelas entre sí.</translation></message>
<message><source>The evidence has changed since the run in {folder}. Update the run to edit it.</source>
  <translation>La evidencia ha cambiado desde la ejecución de {folder}. Actualice la ejecución para editarla.</translation></message>
<message><source>The extent is empty: {extent}. Give west, south, east and north, in that order.</source>
  <translation>La extensión está vacía: {extent}. Indique oeste, sur, este y norte, en ese orden.</translation></message>
<message><source>The fewest samples in a leaf; by default 1 in spatial trees and 3 in the others.</source>
  <translation>El mínimo de muestras en una hoja; por defecto 1 en los árboles espaciales y 3 en los demás.</translation></message>
<message><source>The field that holds each interval's unit or grade.</source>
  <translation>El campo con la unidad o la ley de cada intervalo.</translation></message>
<message><source>The field that holds each sample's class.</source>
  <translation>El campo que contiene la clase de cada muestra.</translation></message>
<message><source>The field that holds the measurement.</source>
  <translation>El campo que contiene la medida.</translation></message>
<message><source>The field that names each polygon's unit.</source>
  <translation>El campo que nombra la unidad de cada polígono.</translation></message>
<message><source>The field that tells bedding from other structures, or none if every reading is bedding.</source>
  <translation>El campo que distingue la estratificación de otras estructuras, o none si todas las medidas son de estratificación.</translation></message>
<message><source>The field that tells faults from other lines, or none if every line is a fault.</source>
  <translation>El campo que distingue las fallas de otras líneas, o none si todas las líneas son fallas.</translation></message>
<message><source>The fields are sand, silt and clay, in that order. Needed only if their names do not say so.</source>
  <translation>Los campos son arena, limo y arcilla, en ese orden. Solo hace falta si sus nombres no lo indican.</translation></message>
<message><source>The fields to learn from.</source>
  <translation>Los campos de los que se aprende.</translation></message>
<message><source>The first area lacks these classes: {names}.</source>
  <translation>La primera área carece de estas clases: {names}.</translation></message>
<message><source>The first unit that is not cover, or the first below all cover. With auto, an ambiguous hole gives no sample.</source>
  <translation>La primera unidad que no es cobertera, o la primera bajo toda la cobertera. Con auto, en caso de duda no hay muestra.</translation></message>
<message><source>The folder of an earlier prediction.</source>
  <translation>La carpeta de una predicción anterior.</translation></message>
<message><source>The forest is conditioned to honour all hard data, after Fouedjio (2021).</source>
  <translation>El bosque está condicionado para respetar todos los datos duros, según Fouedjio (2021).</translation></message>
<message><source>The geometries of {layer} are in several CRSs: {codes}. Save them in one.</source>
  <translation>Las geometrías de {layer} están en varios SRC: {codes}. Guárdelas en uno solo.</translation></message>
<message><source>The global method: every sample counts, the less the more it differs.</source>
  <translation>El método global: todas las muestras cuentan, tanto menos cuanto más difieren.</translation></message>
<message><source>The grid has {columns} × {rows} cells of {width} × {height} m, of which {samples} are sampled. The predictors are: {predictors}.</source>
  <translation>La malla tiene {columns} × {rows} celdas de {width} × {height} m, de las que {samples} están muestreadas. Los predictores son: {predictors}.</translation></message>
<message><source>The heading of the holes' names: one for all tables, or one for each in order.</source>
  <translation>El encabezado de los nombres de los sondeos: uno para todas las tablas, o uno para cada una, en orden.</translation></message>
<message><source>The heights of {name} could be metres or feet, which give different slopes. Set “Height unit”.</source>
  <translation>Las alturas de {name} podrían estar en metros o en pies, que dan pendientes distintas. Indique «Unidad de altura».</translation></message>
<message><source>The held-out RMSE is {rmse:.3g}, against {mean_value_rmse:.3g} for guessing the mean.</source>
  <translation>El RMSE en las muestras reservadas es {rmse:.3g}, frente a {mean_value_rmse:.3g} al suponer la media.</translation></message>
<message><source>The installation failed. Check the connection, or follow the manual steps. pip said: {cause}</source>
  <translation>La instalación falló. Revise la conexión o siga los pasos manuales. pip dijo: {cause}</translation></message>
<message><source>The largest change is from “{old}” to “{new}”.</source>
  <translation>El mayor cambio es de «{old}» a «{new}».</translation></message>
<message><source>The last edit changed the unit of {area}.</source>
  <translation>La última edición cambió la unidad de {area}.</translation></message>
<message><source>The layer {name} of {path} has been edited since it was written, so it is not replaced. Choose another file, or rename or delete the layer.</source>
  <translation>La capa {name} de {path} se ha editado desde que se escribió, así que no se reemplaza. Elija otro archivo, o renombre o elimine la capa.</translation></message>
<message><source>The least and the greatest possible value, such as 0 and 100 for a percentage. No map leaves them.</source>
  <translation>El menor y el mayor valor posibles, como 0 y 100 para un porcentaje. Ningún mapa los rebasa.</translation></message>
<message><source>The legend and the notes do not fit on {paper}. Choose larger paper, or shorten the texts.</source>
  <translation>La leyenda y las notas no caben en {paper}. Elija un papel mayor o acorte los textos.</translation></message>
<message><source>The line of section does not cross the map. Check its position and its CRS.</source>
  <translation>La línea de corte no cruza el mapa. Compruebe su posición y su SRC.</translation></message>
<message><source>The log-ratio of each part against the rest is mapped by kriging and a forest, and conditioned on the samples. The parts' errors are drawn together, and every draw is rescaled to the total.</source>
  <translation>El logaritmo del cociente entre cada parte y el resto se cartografía con kriging y un bosque, y se condiciona a las muestras. Los errores de las partes se simulan juntos, y cada simulación se reescala al total.</translation></message>
<message><source>The logarithm of the value was modelled.</source>
  <translation>Se modeló el logaritmo del valor.</translation></message>
<message><source>The longest round trip from the start, in metres.</source>
  <translation>El circuito más largo desde el inicio, en metros.</translation></message>
<message><source>The map cannot take in a gap, a polygon without a class, or a field other than “class”.</source>
  <translation>El mapa no puede incorporar un hueco, un polígono sin clase ni un campo distinto de «class».</translation></message>
<message><source>The map ends with {layers}, and {samples:,} samples lie beyond. Set “Fill gaps” to map as far as the other predictors reach.</source>
  <translation>El mapa termina donde {layers}, y {samples:,} muestras quedan más allá. Active «Rellenar huecos» para cartografiar hasta donde llegan los demás predictores.</translation></message>
<message><source>The map has been edited by hand. The estimated accuracy is that of the unedited map.</source>
  <translation>El mapa se ha editado a mano. La exactitud estimada es la del mapa sin editar.</translation></message>
<message><source>The map has changed, so “{layer}” is hidden. Click Polygons to draw it again.</source>
  <translation>El mapa ha cambiado, así que «{layer}» se ha ocultado. Pulse Polígonos para dibujarla de nuevo.</translation></message>
<message><source>The map has no CRS, so a GPS receiver cannot place the stops. Write a GeoPackage.</source>
  <translation>El mapa no tiene SRC, así que un receptor GPS no puede situar las paradas. Escriba un GeoPackage.</translation></message>
<message><source>The map has no class “{name}”. Choose from: {names}.</source>
  <translation>El mapa no tiene la clase «{name}». Elija entre: {names}.</translation></message>
<message><source>The map has no class “{name}”. Choose from: {names}. To add a class, make the map again with this shape among its painted units or samples.</source>
  <translation>El mapa no tiene la clase «{name}». Elija entre: {names}. Para añadir una clase, vuelva a hacer el mapa con esta forma entre sus unidades pintadas o sus muestras.</translation></message>
<message><source>The map has {count} classes, and a sheet holds {limit}. Group them in a class table.</source>
  <translation>El mapa tiene {count} clases, y en una hoja caben {limit}. Agrúpelas en una tabla de clases.</translation></message>
<message><source>The map is no better than the distance to known occurrences.</source>
  <translation>El mapa no es mejor que la distancia a los indicios conocidos.</translation></message>
<message><source>The map misses {count} cells of hard data, so it was discarded. This is a bug: please report it.</source>
  <translation>El mapa incumple {count} celdas de datos duros y se ha descartado. Es un fallo del programa: por favor, notifíquelo.</translation></message>
<message><source>The map shows no skill: all occurrences form one district, linked by steps of up to {district_distance:,.0f} m, so none can be held out to test it. Add occurrences elsewhere, or choose a smaller “District distance (m)”.</source>
  <translation>El mapa no muestra capacidad predictiva: todos los indicios forman un solo distrito, enlazados por pasos de hasta {district_distance:,.0f} m, y no se puede reservar ninguno para validarlo. Añada indicios en otros lugares o elija una “Distancia de distrito (m)” menor.</translation></message>
<message><source>The map shows no skill: it ranks held-out occurrences no better than a random ranking could.</source>
  <translation>El mapa no muestra capacidad predictiva: no ordena los indicios reservados mejor de lo que podría un orden aleatorio.</translation></message>
<message><source>The map was made with Exact Forest, by the method “{method}” with the seed {seed}.</source>
  <translation>El mapa se hizo con Exact Forest, por el método «{method}» con la semilla {seed}.</translation></message>
<message><source>The map will have {columns:,} × {rows:,} cells of {size} m.</source>
  <translation>El mapa tendrá {columns:,} × {rows:,} celdas de {size} m.</translation></message>
<message><source>The maps differ on {whole:.1%} of the ground compared. Large and confident differences, which are drawn: {count}, together {share:.1%} of the ground compared.</source>
  <translation>Los mapas difieren en el {whole:.1%} del terreno comparado. Diferencias grandes y seguras, que se dibujan: {count}, en total el {share:.1%} del terreno comparado.</translation></message>
<message><source>The maps show {shown} of the {count} sampled cells.</source>
  <translation>Los mapas muestran {shown} de las {count} celdas muestreadas.</translation></message>
<message><source>The margin by which conditioning honours hard data. A larger one gives an unexpected sample a larger patch.</source>
  <translation>El margen con el que el condicionamiento respeta los datos duros. Uno mayor da una mancha más grande a una muestra inesperada.</translation></message>
<message><source>The marks &lt; and &gt; in “{other}” are not used. If they are for “{field}”, call it {field}_flag.</source>
  <translation>Las marcas &lt; y &gt; de «{other}» no se usan. Si corresponden a «{field}», llame a esa columna {field}_flag.</translation></message>
<message><source>The marks &lt; and &gt; in “{other}” are taken to give the detection limits of “{field}”.</source>
  <translation>Se entiende que los signos &lt; y &gt; de «{other}» indican los límites de detección de «{field}».</translation></message>
<message><source>The maximum number of splits in one rule.</source>
  <translation>El número máximo de divisiones en una regla.</translation></message>
<message><source>The memory ran out. Close other programs, or use fewer threads, predictors or trees.</source>
  <translation>Se agotó la memoria. Cierre otros programas o use menos hilos, predictores o árboles.</translation></message>
<message><source>The method {method} cannot keep the earlier run's edits. Enter edits under “Drop”.</source>
  <translation>El método {method} no puede conservar las ediciones de la ejecución anterior. Escriba edits en «Descartar».</translation></message>
<message><source>The method {method} has no realisations. Choose another under “Advanced”.</source>
  <translation>El método {method} no tiene realizaciones. Elija otro en “Avanzado”.</translation></message>
<message><source>The methods to compare on the same samples.</source>
  <translation>Los métodos que comparar con las mismas muestras.</translation></message>
<message><source>The minimum number of samples in a leaf.</source>
  <translation>El número mínimo de muestras en una hoja.</translation></message>
<message><source>The model shows no skill: on held-out samples it is not clearly better than guessing the commonest class.</source>
  <translation>El modelo no muestra capacidad predictiva: en las muestras reservadas no es claramente mejor que apostar por la clase más común.</translation></message>
<message><source>The model shows no skill: on held-out samples it is not clearly better than guessing the mean.</source>
  <translation>El modelo no muestra capacidad predictiva: en las muestras reservadas no es claramente mejor que apostar por la media.</translation></message>
<message><source>The model was fitted in another area.</source>
  <translation>El modelo se ajustó en otra área.</translation></message>
<message><source>The nearest feature of {layer} lies {distance:,.0f} m from the map. Check its CRS.</source>
  <translation>El objeto más cercano de {layer} está a {distance:,.0f} m del mapa. Compruebe su SRC.</translation></message>
<message><source>The old map alone</source>
  <translation>Solo el mapa antiguo</translation></message>
<message><source>The old map alone scores {accuracy:.0%}.</source>
  <translation>El mapa antiguo por sí solo obtiene {accuracy:.0%}.</translation></message>
<message><source>The old map seems drawn from these samples, so all figures were measured without it.</source>
  <translation>El mapa antiguo parece trazado a partir de estas muestras, así que todas las cifras se midieron sin él.</translation></message>
<message><source>The old map {layer} has {count:,} units, and the limit is {limit:,}. Choose another field.</source>
  <translation>El mapa antiguo {layer} tiene {count:,} unidades, y el límite es {limit:,}. Elija otro campo.</translation></message>
<message><source>The old map {layer} shows no unit in the area. Check its CRS and its unit field.</source>
  <translation>El mapa antiguo {layer} no muestra ninguna unidad en el área. Revise su SRC y su campo de unidad.</translation></message>
<message><source>The old map's contacts avoid the samples, as if it was drawn from them. They cannot estimate its weight, so it gets a low one. If it holds other knowledge, set “{option}”.</source>
  <translation>Los contactos del mapa antiguo evitan las muestras, como si se hubiera trazado a partir de ellas. Estas no pueden estimar su peso, así que recibe uno bajo. Si contiene otros conocimientos, defina «{option}».</translation></message>
<message><source>The old map's polygons disagree about these, which stay as they were: {names}.</source>
  <translation>Los polígonos del mapa antiguo discrepan en estos datos, que quedan como estaban: {names}.</translation></message>
<message><source>The old map, as the samples revise it, has a weight of {weight:.0%}.</source>
  <translation>El mapa anterior, revisado con las muestras, tiene el {weight:.0%} del peso.</translation></message>
<message><source>The packages are installed. Restart QGIS to use them.</source>
  <translation>Los paquetes están instalados. Reinicie QGIS para usarlos.</translation></message>
<message><source>The parts in {layer} seem to be in different units: they have a constant sum only if “{field}” is multiplied by {factor:g}. Convert them to one unit.</source>
  <translation>Las partes de {layer} parecen estar en unidades distintas: solo tienen una suma constante si «{field}» se multiplica por {factor:g}. Conviértalas a una misma unidad.</translation></message>
<message><source>The parts in {layer} sum to between {low:.4g} and {high:.4g}, and not to a whole such as 1 or 100. Convert them to one unit, add the missing part, or set “Total” to map their proportions.</source>
  <translation>Las partes de {layer} suman entre {low:.4g} y {high:.4g}, y no un total como 1 o 100. Conviértalas a una misma unidad, añada la parte que falta, o defina «Total» para cartografiar sus proporciones.</translation></message>
<message><source>The parts must have the same fields in all layers. Leave “Fields of the further layers” unset.</source>
  <translation>Las partes deben tener los mismos campos en todas las capas. Deje «Campos de las capas adicionales» sin definir.</translation></message>
<message><source>The parts of each sample are rescaled to this sum; by default the power of ten that they sum to.</source>
  <translation>Las partes de cada muestra se reescalan a esta suma; por defecto, la potencia de diez que suman.</translation></message>
<message><source>The parts sum to between {low:.4g} and {high:.4g}. Samples rescaled to {total:g}: {count:,}.</source>
  <translation>Las partes suman entre {low:.4g} y {high:.4g}. Muestras reescaladas a {total:g}: {count:,}.</translation></message>
<message><source>The place in the stratigraphic column, 1 for the youngest.</source>
  <translation>El lugar en la columna estratigráfica; 1 es la más joven.</translation></message>
<message><source>The polygons of an existing map.</source>
  <translation>Los polígonos de un mapa existente.</translation></message>
<message><source>The positions in {layer} come from “{x}” and “{y}”.</source>
  <translation>Las posiciones de {layer} proceden de «{x}» y «{y}».</translation></message>
<message><source>The prediction differs from the samples in {count} cells, and so may the polygons. The method exact honours them all.</source>
  <translation>La predicción difiere de las muestras en {count} celdas, y los polígonos también pueden diferir. El método exact las respeta todas.</translation></message>
<message><source>The prediction has no class {units}, so that ground is marked apart. A class table can match the names.</source>
  <translation>La predicción no tiene la clase {units}, así que ese terreno se marca aparte. Una tabla de clases puede emparejar los nombres.</translation></message>
<message><source>The predictor fields that hold words or codes.</source>
  <translation>Los campos predictores que contienen palabras o códigos.</translation></message>
<message><source>The predictor that holds heights. With it, dipping beds follow the relief.</source>
  <translation>El predictor que contiene las alturas. Con él, las capas inclinadas siguen el relieve.</translation></message>
<message><source>The predictors have changed since the run in {folder}. Restore them, or make the map again.</source>
  <translation>Los predictores han cambiado desde la ejecución de {folder}. Restáurelos, o vuelva a hacer el mapa.</translation></message>
<message><source>The predictors have {bands:,} bands; the limit is {limit:,}. Choose fewer.</source>
  <translation>Los predictores tienen {bands:,} bandas; el límite es {limit:,}. Elija menos.</translation></message>
<message><source>The predictors or the grid have changed since the previous run, so this is a full fit.</source>
  <translation>Los predictores o la malla han cambiado desde la ejecución anterior, así que se hace un ajuste completo.</translation></message>
<message><source>The previous run is from release 1.0.0, which stored no model, so this is a full fit.</source>
  <translation>La ejecución anterior es de la versión 1.0.0, que no guardaba el modelo, así que este es un ajuste completo.</translation></message>
<message><source>The previous run modelled the column without a potential field, so this is a full fit.</source>
  <translation>La ejecución anterior modeló la columna sin un campo potencial, así que este es un ajuste completo.</translation></message>
<message><source>The probable area has an exceedance probability of at least 0.5. The expected area weights every cell by its probability, and so includes ground that is above the cut-off at unknown locations. P10 to P90 is its 80% range over the realisations. It cannot allow for samples taken where high values were expected.</source>
  <translation>El área probable tiene una probabilidad de al menos un medio. El área esperada cuenta cada celda según su probabilidad, por lo que incluye terreno que supera la ley de corte en lugares desconocidos. De P10 a P90 va su intervalo del 80 % entre las realizaciones. No puede tener en cuenta que se muestreara donde se esperaban valores altos.</translation></message>
<message><source>The project has moved, so the panel now uses {new} in place of {old}.</source>
  <translation>El proyecto ha cambiado de lugar, así que el panel usa ahora {new} en vez de {old}.</translation></message>
<message><source>The proportion of the trees that also use coordinates, from 0 to 1.</source>
  <translation>La proporción de árboles que también ven la posición, de 0 a 1.</translation></message>
<message><source>The published method has no solution for “{name}”: at {count} samples all trees make the same error.</source>
  <translation>El método publicado no tiene solución para «{name}»: en {count} muestras todos los árboles cometen el mismo error.</translation></message>
<message><source>The published method has no solution for “{name}”: {trees} trees cannot honour {samples} samples.</source>
  <translation>El método publicado no tiene solución para «{name}»: {trees} árboles no pueden ajustarse a {samples} muestras.</translation></message>
<message><source>The published method takes at most {max_samples} samples and {max_gib} GiB, and this job has {samples} and needs {required_gib:.1f}. Use the method “exact”, which has no such limit, or larger cells or fewer realisations.</source>
  <translation>El método publicado admite como máximo {max_samples} muestras y {max_gib} GiB, y este trabajo tiene {samples} y necesita {required_gib:.1f}. Use el método «exact», que no tiene ese límite, o celdas mayores o menos realizaciones.</translation></message>
<message><source>The quantiles to map, as shares: 0.1 and 0.9 bound an 80% interval.</source>
  <translation>Los cuantiles que cartografiar, como proporciones: 0.1 y 0.9 delimitan un intervalo del 80%.</translation></message>
<message><source>The rectangle to map; by default, the area that the predictors share.</source>
  <translation>El rectángulo que cartografiar; por defecto, el área común a los predictores.</translation></message>
<message><source>The rest is in the attribute table.</source>
  <translation>El resto está en la tabla de atributos.</translation></message>
<message><source>The result is smoothed over {smoothing} m, and corrected up to {range} m from a sample to honour it.</source>
  <translation>El resultado se suaviza en {smoothing} m y se corrige hasta a {range} m de cada muestra para respetarla.</translation></message>
<message><source>The results are in {folder}.</source>
  <translation>Los resultados están en {folder}.</translation></message>
<message><source>The role field “{field}” holds: {values}. Name some of them in “Roles of soft data”.</source>
  <translation>El campo de función «{field}» contiene: {values}. Indique algunos en «Funciones de los datos blandos».</translation></message>
<message><source>The round trip is {total:,.0f} m. Of that, {straight:,.0f} m are straight lines, which follow no road and take no account of slopes, water or vegetation.</source>
  <translation>El circuito mide {total:,.0f} m. De ellos, {straight:,.0f} m son líneas rectas, que no siguen ningún camino ni tienen en cuenta pendientes, agua o vegetación.</translation></message>
<message><source>The run in {folder} cannot give a section. {problems} Then make the map again.</source>
  <translation>La ejecución de {folder} no puede dar un corte. {problems} Después, vuelva a hacer el mapa.</translation></message>
<message><source>The run in {folder} has been moved or replaced while it was being edited. Open it again.</source>
  <translation>La ejecución de {folder} se ha movido o reemplazado mientras se editaba. Ábrala de nuevo.</translation></message>
<message><source>The run in {folder} has no raster “{name}”. Choose from: {names}.</source>
  <translation>La ejecución de {folder} no tiene el ráster «{name}». Elija entre: {names}.</translation></message>
<message><source>The run in {folder} is from release 1.0.0, which stored no model. Make the map again to edit it.</source>
  <translation>La ejecución de {folder} es de la versión 1.0.0, que no guardaba el modelo. Vuelva a hacer el mapa para editarlo.</translation></message>
<message><source>The run needs these predictors, which are missing: {missing}. Found: {found}. Add them, give the files or bands those names, or set “Paired predictors”, as in {old}={new}.</source>
  <translation>La ejecución necesita estos predictores, que faltan: {missing}. Encontrados: {found}. Añádalos, dé esos nombres a los archivos o bandas, o defina «Predictores emparejados», como en {old}={new}.</translation></message>
<message><source>The run on the canvas. Choose another to show it instead.</source>
  <translation>La ejecución que está en el lienzo. Elija otra para mostrarla en su lugar.</translation></message>
<message><source>The same seed gives the same result. By default 0, or in an update the previous run's.</source>
  <translation>La misma semilla da el mismo resultado. Por defecto es 0 o, en una actualización, la de la ejecución anterior.</translation></message>
<message><source>The samples are in the field “{field}”.</source>
  <translation>Las muestras están en el campo «{field}».</translation></message>
<message><source>The samples follow its order, and the prediction keeps it.</source>
  <translation>Las muestras siguen su orden, y la predicción lo conserva.</translation></message>
<message><source>The samples that fit their predictors and neighbours worst, with held-out probabilities and the centres of their cells. Each may be an error or a real occurrence. Nothing was changed; the samples layer ranks them all.</source>
  <translation>Las muestras que peor encajan con sus predictores y vecinas, con sus probabilidades al reservarlas y los centros de sus celdas. Cada una puede ser un error o un verdadero hallazgo. No se cambió nada; la capa de muestras las ordena todas.</translation></message>
<message><source>The samples were parted into {count} folds of the kind “{kind}”, with the seed {seed}. Each fold was predicted by methods tuned, fitted and conditioned without it.</source>
  <translation>Las muestras se repartieron en {count} pliegues de tipo «{kind}», con la semilla {seed}. Cada pliegue se predijo con métodos calibrados, ajustados y condicionados sin él.</translation></message>
<message><source>The score is a rank: ground at percentile 95 outranks 95% of the mapped area.</source>
  <translation>La puntuación es un rango: el terreno en el percentil 95 supera al 95% del área cartografiada.</translation></message>
<message><source>The second most probable class.</source>
  <translation>La segunda clase más probable.</translation></message>
<message><source>The share of a correction that stays close to its sample: high for noisy classes.</source>
  <translation>La proporción de una corrección que queda cerca de su muestra: alta para clases con ruido.</translation></message>
<message><source>The sheet has no shaded relief, since {name} was not found. Give it under “Elevation model”.</source>
  <translation>La hoja no tiene relieve sombreado porque no se encontró {name}. Indíquelo en «Modelo de elevación».</translation></message>
<message><source>The size of the forest.</source>
  <translation>El tamaño del bosque.</translation></message>
<message><source>The smallest patch worth drawing, in square metres; by default nine cells, and more on a large map.</source>
  <translation>La menor mancha que merece dibujarse, en metros cuadrados; por defecto nueve celdas, y más en un mapa grande.</translation></message>
<message><source>The start is too far from the map for a round trip of {distance:,.0f} m. Give it in the map's CRS, in which X runs from {west:.8g} to {east:.8g} and Y from {south:.8g} to {north:.8g}.</source>
  <translation>El inicio está demasiado lejos del mapa para un circuito de {distance:,.0f} m. Indíquelo en el SRC del mapa, en el que X va de {west:.8g} a {east:.8g} e Y de {south:.8g} a {north:.8g}.</translation></message>
<message><source>The start lies outside {layer}. Move it, or add the way in to the accessible ground.</source>
  <translation>El inicio queda fuera de {layer}. Muévalo o añada la vía de entrada al terreno accesible.</translation></message>
<message><source>The stops in {path} hold observations, which new stops would replace. Choose another file.</source>
  <translation>Las paradas de {path} contienen observaciones, que las nuevas paradas reemplazarían. Elija otro archivo.</translation></message>
<message><source>The stratigraphic column, as a potential field, has a weight of {weight:.0%}.</source>
  <translation>La columna estratigráfica, como campo potencial, tiene el {weight:.0%} del peso.</translation></message>
<message><source>The stratigraphic field has no base for “{name}”. Choose from: {names}.</source>
  <translation>El campo estratigráfico no tiene base para «{name}». Elija entre: {names}.</translation></message>
<message><source>The strikes in {layer} keep to one half of the compass, so the beds could dip to their right or to either side. Add a field dip_quadrant, or set “Strike rule”.</source>
  <translation>Los rumbos de {layer} se limitan a media brújula, así que los estratos podrían buzar a su derecha o a cualquier lado. Añada un campo dip_quadrant, o defina «Regla del rumbo».</translation></message>
<message><source>The subset “{subset}” is not a valid condition on {layer}. Write it in SQL, as in "Type" = 'fault', with the fields: {fields}.</source>
  <translation>El subconjunto «{subset}» no es una condición válida para {layer}. Escríbalo en SQL, como "Type" = 'fault', con los campos: {fields}.</translation></message>
<message><source>The support vector machine learns from {used} of the {count} samples, drawn at random.</source>
  <translation>La máquina de vectores de soporte aprende de {used} de las {count} muestras, tomadas al azar.</translation></message>
<message><source>The trees' spread is multiplied by {widening:.2f}, so that 80% intervals hold on held-out samples.</source>
  <translation>La dispersión de los árboles se multiplica por {widening:.2f}, para que los intervalos del 80% se cumplan en las muestras reservadas.</translation></message>
<message><source>The units whose bases go into “Contact surfaces”; by default all.</source>
  <translation>Las unidades cuyas bases van a «Superficies de contacto»; por defecto, todas.</translation></message>
<message><source>The unsaved edits in {path} are damaged, and were left out.</source>
  <translation>Las ediciones sin guardar de {path} están dañadas y se han omitido.</translation></message>
<message><source>The update rewrites {count:,} of the map's {total:,} tiles.</source>
  <translation>La actualización reescribe {count:,} de las {total:,} teselas del mapa.</translation></message>
<message><source>The usable units of {layer} have fewer than two classes. Check “{field}”.</source>
  <translation>Las unidades utilizables de {layer} tienen menos de dos clases. Revise «{field}».</translation></message>
<message><source>The values of the type field that are bedding. Other rows are ignored.</source>
  <translation>Los valores del campo de tipo que son estratificación. Las demás filas se ignoran.</translation></message>
<message><source>The values of the type field that are faults. Other rows are ignored.</source>
  <translation>Los valores del campo de tipo que son fallas. Las demás filas se ignoran.</translation></message>
<message><source>The width in metres over which the map is smoothed; 0 for none. Chosen from the samples by default.</source>
  <translation>La anchura en metros con la que se suaviza el mapa; 0 para no suavizar. Por defecto se elige a partir de las muestras.</translation></message>
<message><source>The width of the blocks in metres; by default a fifth of the sampled extent.</source>
  <translation>El ancho de los bloques en metros; por defecto, un quinto de la extensión muestreada.</translation></message>
<message><source>The word or sign between the possible classes of a sample, such as “or” in “granite or gneiss”.</source>
  <translation>La palabra o el signo entre las clases posibles de una muestra, como «o» en «granito o gneis».</translation></message>
<message><source>The worst recall is {worst_recall:.0%}, of {worst_class}.</source>
  <translation>La peor sensibilidad es del {worst_recall:.0%}, en {worst_class}.</translation></message>
<message><source>The written map honours all {count:,} cells of hard data.</source>
  <translation>El mapa escrito respeta las {count:,} celdas de datos duros.</translation></message>
<message><source>Their x and y seem to be swapped: swap them back.</source>
  <translation>Sus x e y parecen estar intercambiadas: corríjalas.</translation></message>
<message><source>Then restart QGIS.</source>
  <translation>Después reinicie QGIS.</translation></message>
<message><source>There are no new samples on the earlier map to test it with.</source>
  <translation>No hay muestras nuevas sobre el mapa anterior con las que evaluarlo.</translation></message>
<message><source>There is nothing to write. Set “Line of section”, or “Contact surfaces”.</source>
  <translation>No hay nada que escribir. Indique «Línea de corte» o «Superficies de contacto».</translation></message>
<message><source>There is room for only {count} stops.</source>
  <translation>Solo hay sitio para {count} paradas.</translation></message>
<message><source>These Python packages are installed, but cannot be imported: {names}. Repair downloads fresh copies into your QGIS profile and changes no file of QGIS itself.</source>
  <translation>Estos paquetes de Python están instalados, pero no se pueden importar: {names}. Reparar descarga copias nuevas en su perfil de QGIS y no cambia ningún archivo del propio QGIS.</translation></message>
<message><source>These columns of {table} are not read: {fields}. It takes: {headings}.</source>
  <translation>Estas columnas de {table} no se leen: {fields}. Admite: {headings}.</translation></message>
<message><source>These differ from the previous run's, so this is a full fit: {options}.</source>
  <translation>Estas opciones difieren de las de la ejecución anterior, por lo que se hace un ajuste completo: {options}.</translation></message>
<message><source>These names have keywords of several units, and stay as they were: {names}.</source>
  <translation>Estos nombres tienen palabras clave de varias unidades y quedan como estaban: {names}.</translation></message>
<message><source>These predictors all have tiny importance: {names}. A run without them shows if they are needed.</source>
  <translation>Todos estos predictores tienen una importancia mínima: {names}. Una ejecución sin ellos muestra si hacen falta.</translation></message>
<message><source>They lie around {x:.7g}, {y:.7g}, and the predictors around {middle_x:.7g}, {middle_y:.7g}. Check the CRS of both, or set “CRS of the samples”.</source>
  <translation>Están en torno a {x:.7g}, {y:.7g}, y los predictores en torno a {middle_x:.7g}, {middle_y:.7g}. Revise el SRC de ambos o defina «SRC de las muestras».</translation></message>
<message><source>They seem to be in the predictors' CRS, and not in their declared one: correct the layer's CRS.</source>
  <translation>Parecen estar en el SRC de los predictores y no en el declarado: corrija el SRC de la capa.</translation></message>
<message><source>They seem to be longitudes and latitudes: set their CRS to EPSG:4326.</source>
  <translation>Parecen longitudes y latitudes: defina su SRC como EPSG:4326.</translation></message>
<message><source>Thickness (m)</source>
  <translation>Espesor (m)</translation></message>
<message><source>Thickness of the units</source>
  <translation>Espesor de las unidades</translation></message>
<message><source>This evidence contradicts locked ground, and waits for an update after it is unlocked: {names}.</source>
  <translation>Esta evidencia contradice el terreno bloqueado y queda pendiente de una actualización tras desbloquearlo: {names}.</translation></message>
<message><source>This evidence differs from the previous run's, so this is a full fit: {kinds}.</source>
  <translation>Esta evidencia difiere de la de la ejecución anterior, así que se hace un ajuste completo: {kinds}.</translation></message>
<message><source>This holds on the {share:.0%} of the map that lies within {distance:,.0f} m of a sample. The rest is marked as the extrapolation zone.</source>
  <translation>Esto vale en el {share:.0%} del mapa situado a no más de {distance:,.0f} m de una muestra. El resto se marca como zona de extrapolación.</translation></message>
<message><source>This job needs about {needed:,.0f} MB of memory, and {free:,.0f} MB is free. Close other programs, or use fewer threads, predictors or trees.</source>
  <translation>Este trabajo necesita unos {needed:,.0f} MB de memoria y hay {free:,.0f} MB libres. Cierre otros programas o use menos hilos, predictores o árboles.</translation></message>
<message><source>This kind of map, or this method, does not use what is greyed out.</source>
  <translation>Este tipo de mapa, o este método, no usa lo que aparece en gris.</translation></message>
<message><source>This map</source>
  <translation>Este mapa</translation></message>
<message><source>This map's accuracy is unknown, and may be far below the first area's, whatever its uncertainty shows. {share:.0%} of it is outside the area of applicability.</source>
  <translation>La exactitud de este mapa se desconoce y puede ser muy inferior a la de la primera área, muestre lo que muestre su incertidumbre. El {share:.0%} queda fuera del área de aplicabilidad.</translation></message>
<message><source>This method</source>
  <translation>Este método</translation></message>
<message><source>This needs the predictors of the run in {folder}. {reason}</source>
  <translation>Hacen falta los predictores de la ejecución de {folder}. {reason}</translation></message>
<message><source>This numpy was built without BLAS, so kriging can be many times slower. Install a numpy or a QGIS that has OpenBLAS, MKL or Accelerate.</source>
  <translation>Este numpy se compiló sin BLAS, por lo que el kriging puede ser mucho más lento. Instale un numpy o un QGIS con OpenBLAS, MKL o Accelerate.</translation></message>
<message><source>This run has no realisations. To make them, choose its predictors, samples and field above.</source>
  <translation>Esta ejecución no tiene realizaciones. Para generarlas, elija arriba sus predictores, sus muestras y su campo.</translation></message>
<message><source>Threads</source>
  <translation>Hilos</translation></message>
<message><source>Three models contrast the occurrences with the whole area, which is unlabelled, and with any barren sites. Their weights are fitted to held-out districts. Known occurrences also reflect where people have looked, and the map inherits that bias.</source>
  <translation>Tres modelos contrastan los indicios con toda el área, que no está etiquetada, y con los sitios estériles que haya. Sus pesos se ajustan con distritos reservados. Los indicios conocidos también reflejan dónde se ha buscado, y el mapa hereda ese sesgo.</translation></message>
<message><source>Thrust or reverse fault</source>
  <translation>Cabalgamiento o falla inversa</translation></message>
<message><source>Tick a raster to add its slopes, gradients or ratios. A vector layer gives a field or a distance.</source>
  <translation>Marque un ráster para añadir sus pendientes, gradientes o cocientes. Una capa vectorial aporta un campo o una distancia.</translation></message>
<message><source>Tick all or none</source>
  <translation>Marcar todos o ninguno</translation></message>
<message><source>Tick categorical layers, such as land cover.</source>
  <translation>Marque las capas categóricas, como la cobertura del suelo.</translation></message>
<message><source>Title</source>
  <translation>Título</translation></message>
<message><source>To column</source>
  <translation>Columna hasta</translation></message>
<message><source>To take {take}, set “{option}”.</source>
  <translation>Para extraer {take}, defina «{option}».</translation></message>
<message><source>Too small to test, with under {count} separate observations: {classes}.</source>
  <translation>Demasiado pequeñas para evaluarlas, con menos de {count} observaciones independientes: {classes}.</translation></message>
<message><source>Top depth</source>
  <translation>Profundidad superior</translation></message>
<message><source>Top of bedrock</source>
  <translation>Techo del sustrato rocoso</translation></message>
<message><source>Total</source>
  <translation>Total</translation></message>
<message><source>Total ({unit})</source>
  <translation>Total ({unit})</translation></message>
<message><source>Tracing boundaries</source>
  <translation>Trazando límites</translation></message>
<message><source>Trees</source>
  <translation>Árboles</translation></message>
<message><source>Trees that were fitted in another area, and use the predictors but not position. {fraction:.0%} of their prediction is smoothed over {smoothing:,.0f} m.</source>
  <translation>Árboles ajustados en otra área, que usan los predictores, pero no la posición. El {fraction:.0%} de su predicción se suaviza en {smoothing:,.0f} m.</translation></message>
<message><source>Trend of bedding</source>
  <translation>Tendencia de la estratificación</translation></message>
<message><source>Turns a prediction into smooth unit polygons without gaps or overlaps, and contacts with a confidence. All hard data still lie in polygons of their class. On a map of values it draws ranked targets.</source>
  <translation>Convierte una predicción en polígonos de unidades suaves, sin huecos ni solapes, y en contactos con su confianza. Cada dato duro sigue dentro de un polígono de su clase. En un mapa de valores dibuja blancos ordenados por prioridad.</translation></message>
<message><source>Turns collars, logs and surveys into samples of bedrock, a unit, a depth or a grade. Each hole gets a status.</source>
  <translation>Convierte bocas, registros y mediciones de desviación en muestras de sustrato rocoso, unidad, profundidad o ley. Cada sondeo recibe un estado.</translation></message>
<message><source>Two sections have the same letter, so the sheet letters them all from A.</source>
  <translation>Dos cortes tienen la misma letra, así que la hoja los rotula todos desde la A.</translation></message>
<message><source>Type</source>
  <translation>Tipo</translation></message>
<message><source>USDA texture class</source>
  <translation>Clase textural del USDA</translation></message>
<message><source>Uncertain labels</source>
  <translation>Etiquetas inciertas</translation></message>
<message><source>Uncertainty</source>
  <translation>Incertidumbre</translation></message>
<message><source>Uncertainty from 0 (certain) to 1; by default in the run folder.</source>
  <translation>Incertidumbre de 0 (seguro) a 1; por defecto en la carpeta de ejecución.</translation></message>
<message><source>Under 60%</source>
  <translation>Menos del 60 %</translation></message>
<message><source>Undo</source>
  <translation>Deshacer</translation></message>
<message><source>Undo all changes to the classes</source>
  <translation>Deshacer todos los cambios de las clases</translation></message>
<message><source>Unit</source>
  <translation>Unidad</translation></message>
<message><source>Unit field of the old map</source>
  <translation>Campo de unidad del mapa antiguo</translation></message>
<message><source>Unit of depths</source>
  <translation>Unidad de las profundidades</translation></message>
<message><source>Units</source>
  <translation>Unidades</translation></message>
<message><source>Units classed by “{field}”</source>
  <translation>Unidades clasificadas por «{field}»</translation></message>
<message><source>Units of the old map that no sample has, and that join the legend: {names}.</source>
  <translation>Unidades del mapa antiguo que ninguna muestra tiene y que se añaden a la leyenda: {names}.</translation></message>
<message><source>Units of the old map that serve only as predictors: {names}. A class table can match them, or list them to be mapped.</source>
  <translation>Unidades del mapa antiguo que solo sirven como predictores: {names}. Una tabla de clases puede emparejarlas, o listarlas para que se cartografíen.</translation></message>
<message><source>Units sought</source>
  <translation>Unidades buscadas</translation></message>
<message><source>Unknown units</source>
  <translation>Unidades desconocidas</translation></message>
<message><source>Unlogged entries</source>
  <translation>Entradas sin registro</translation></message>
<message><source>Unusable survey</source>
  <translation>Medición de desviación inservible</translation></message>
<message><source>Update</source>
  <translation>Actualizar</translation></message>
<message><source>Use all samples as neighbours</source>
  <translation>Usar todas las muestras como vecinos</translation></message>
<message><source>Use more trees, or the method “exact”, which always has one.</source>
  <translation>Use más árboles o el método «exact», que siempre la tiene.</translation></message>
<message><source>Used</source>
  <translation>Usada</translation></message>
<message><source>Used as a trend, without a dip</source>
  <translation>Usada como tendencia, sin buzamiento</translation></message>
<message><source>Validation</source>
  <translation>Validación</translation></message>
<message><source>Value field</source>
  <translation>Campo de valor</translation></message>
<message><source>Value fields</source>
  <translation>Campos de valor</translation></message>
<message><source>Values</source>
  <translation>Valores</translation></message>
<message><source>Values that mean missing</source>
  <translation>Valores que significan ausente</translation></message>
<message><source>Variograms of the residuals</source>
  <translation>Variogramas de los residuos</translation></message>
<message><source>Vertical exaggeration</source>
  <translation>Exageración vertical</translation></message>
<message><source>Vertical exaggeration ×{factor:g}</source>
  <translation>Exageración vertical ×{factor:g}</translation></message>
<message><source>Warnings</source>
  <translation>Advertencias</translation></message>
<message><source>Way up</source>
  <translation>Polaridad</translation></message>
<message><source>Weight</source>
  <translation>Peso</translation></message>
<message><source>Weight of the old map</source>
  <translation>Peso del mapa antiguo</translation></message>
<message><source>West longitudes or south latitudes seem to lack their minus sign: add it.</source>
  <translation>A las longitudes oeste o latitudes sur parece faltarles el signo menos: añádalo.</translation></message>
<message><source>What a dip of exactly 0 means. With auto, it stops the run unless the hole is nearly flat elsewhere.</source>
  <translation>Qué significa una inclinación de exactamente 0. Con auto, detiene la ejecución salvo que el sondeo sea casi horizontal en otro punto.</translation></message>
<message><source>What drives it</source>
  <translation>Factores determinantes</translation></message>
<message><source>What each hole's sample is.</source>
  <translation>Qué es la muestra de cada sondeo.</translation></message>
<message><source>Where readings of bedding crowd, only some are drawn.</source>
  <translation>Donde se agolpan las medidas de estratificación, solo se dibujan algunas.</translation></message>
<message><source>Whether -5 is a measurement or means below a detection limit of 5. With auto, ambiguous data stop the run.</source>
  <translation>Si -5 es una medida o significa por debajo de un límite de detección de 5. Con auto, la duda detiene la ejecución.</translation></message>
<message><source>Whether a dip of 0 beside a direction is horizontal or unmeasured. With auto, ambiguous data stop the run.</source>
  <translation>Si un buzamiento de 0 junto a una dirección es horizontal o no medido. Con auto, una duda detiene la ejecución.</translation></message>
<message><source>Whether its azimuths count from true north, or from the north of the map's grid.</source>
  <translation>Si sus acimuts se cuentan desde el norte verdadero o desde el norte de la malla del mapa.</translation></message>
<message><source>Whether straight down is -90, 90 or 0. With auto, dips that all have one sign point down.</source>
  <translation>Si la vertical hacia abajo es -90, 90 o 0. Con auto, las inclinaciones de un solo signo apuntan hacia abajo.</translation></message>
<message><source>Whole map</source>
  <translation>Todo el mapa</translation></message>
<message><source>Wholly mapped</source>
  <translation>Cartografiado por completo</translation></message>
<message><source>With a minimum area of {area:,.0f} m² the boundaries would have over {limit:,} corners. Choose a larger minimum area, or map with larger cells.</source>
  <translation>Con una superficie mínima de {area:,.0f} m² los límites tendrían más de {limit:,} vértices. Elija una superficie mínima mayor o cartografíe con celdas mayores.</translation></message>
<message><source>With the default radius, a contact moves onto the line from up to three times as far.</source>
  <translation>Con el radio predeterminado, un contacto se desplaza hasta la línea desde una distancia hasta tres veces mayor.</translation></message>
<message><source>With the evidence the map has {count} classes, and the limit is {limit}. Check its class fields.</source>
  <translation>Con la evidencia, el mapa tiene {count} clases, y el límite es {limit}. Revise sus campos de clase.</translation></message>
<message><source>With whole districts held out ({occurrences:,} occurrences in {districts:,} districts), the area under the prediction-rate curve is {auc:.2f}. A random ranking scores 0.50, and the distance to known occurrences {distance_auc:.2f}.</source>
  <translation>Con distritos enteros reservados ({occurrences:,} indicios en {districts:,} distritos), el área bajo la curva de tasa de predicción es {auc:.2f}. Un orden aleatorio obtiene 0.50, y la distancia a los indicios conocidos {distance_auc:.2f}.</translation></message>
<message><source>With {layer} the samples cover more than the limit of {limit:,} cells. Give that layer the role “training”, or choose a larger cell size.</source>
  <translation>Con {layer} las muestras superan el límite de {limit:,} celdas. Asigne a esa capa la función «training» o elija un tamaño de celda mayor.</translation></message>
<message><source>Without</source>
  <translation>Sin</translation></message>
<message><source>Without a survey, and taken to be vertical: {names}.</source>
  <translation>Sin medición de desviación, se toman como verticales: {names}.</translation></message>
<message><source>Worst recall: {name}</source>
  <translation>Peor sensibilidad: {name}</translation></message>
<message><source>Write a report</source>
  <translation>Escribir un informe</translation></message>
<message><source>Write overturned, upright or unknown; or yes and no in a field “overturned”.</source>
  <translation>Escriba overturned, upright o unknown; o bien sí y no en un campo «overturned».</translation></message>
<message><source>Write the area of applicability</source>
  <translation>Escribir el área de aplicabilidad</translation></message>
<message><source>Write the realisations</source>
  <translation>Escribir las realizaciones</translation></message>
<message><source>Write the runner-up class</source>
  <translation>Escribir la segunda clase</translation></message>
<message><source>Writes slope, curvature and relief from a DEM, gradients and texture from a magnetic or gravity grid, ratios of bands, and distances to features. The other tasks take the same options, and need no such file.</source>
  <translation>Escribe pendiente, curvatura y relieve de un MDE, gradientes y textura de una malla magnética o gravimétrica, cocientes de bandas y distancias a objetos. Las demás tareas aceptan las mismas opciones y no necesitan este archivo.</translation></message>
<message><source>Writing contacts</source>
  <translation>Escribiendo contactos</translation></message>
<message><source>Writing polygons</source>
  <translation>Escribiendo polígonos</translation></message>
<message><source>Writing the report</source>
  <translation>Escribiendo el informe</translation></message>
<message><source>Writing the results</source>
  <translation>Escribiendo los resultados</translation></message>
<message><source>Wrong kind of geometry</source>
  <translation>Tipo de geometría incorrecto</translation></message>
<message><source>X and Y, in the map's CRS, where a round trip begins and ends.</source>
  <translation>X e Y, en el SRC del mapa, donde empieza y termina un circuito.</translation></message>
<message><source>X column</source>
  <translation>Columna X</translation></message>
<message><source>Y column</source>
  <translation>Columna Y</translation></message>
<message><source>Younger: move up the column</source>
  <translation>Más joven: subir en la columna</translation></message>
<message><source>Your own codes for core loss, no record or the end of a hole. They count as gaps.</source>
  <translation>Sus propios códigos para pérdida de testigo, falta de registro o fin de sondeo. Cuentan como huecos.</translation></message>
<message><source>Your own values of the role field, such as float, whose samples are soft data. All others are hard data.</source>
  <translation>Sus propios valores del campo de función, como rodado, cuyas muestras son datos blandos. Todas las demás son datos duros.</translation></message>
<message><source>Zero and negative values have no logarithm, and {count} sampled cells hold one. If they mean “not analysed”, enter them under “Values that mean missing”; otherwise turn the log transform off.</source>
  <translation>El cero y los valores negativos no tienen logaritmo, y {count} celdas muestreadas contienen alguno. Si significan «no analizado», indíquelos en «Valores que significan ausente»; si no, desactive la transformación logarítmica.</translation></message>
<message><source>Zeros in “{field}”: {count:,}. They become {value:.3g}, and the other parts shrink to fit.</source>
  <translation>Ceros en «{field}»: {count:,}. Pasan a ser {value:.3g}, y las demás partes se reducen en consecuencia.</translation></message>
<message><source>Zoom to the change</source>
  <translation>Zoom al cambio</translation></message>
<message><source>[A new file in the run folder]</source>
  <translation>[Un archivo nuevo en la carpeta de ejecución]</translation></message>
<message><source>a local grid has no known place on the Earth</source>
  <translation>una cuadrícula local no tiene posición conocida en la Tierra</translation></message>
<message><source>about {count} min left</source>
  <translation>quedan unos {count} min</translation></message>
<message><source>about {count} s left</source>
  <translation>quedan unos {count} s</translation></message>
<message><source>it has no workers left</source>
  <translation>no le queda ningún nodo</translation></message>
<message><source>it has other versions than this machine: {names}</source>
  <translation>tiene versiones distintas de las de este equipo: {names}</translation></message>
<message><source>it is a CRS of heights</source>
  <translation>es un SRC de alturas</translation></message>
<message><source>it is shorter than its header says</source>
  <translation>es más corto de lo que indica su cabecera</translation></message>
<message><source>its coordinates cannot be transformed to the other CRS</source>
  <translation>sus coordenadas no se pueden transformar al otro SRC</translation></message>
<message><source>its datum shift “{text}” is not 3 or 7 numbers</source>
  <translation>su transformación de datum «{text}» no consta de 3 ni de 7 números</translation></message>
<message><source>line</source>
  <translation>línea</translation></message>
<message><source>no polygon</source>
  <translation>sin polígono</translation></message>
<message><source>not {name}</source>
  <translation>no {name}</translation></message>
<message><source>part of it did not reach the disk</source>
  <translation>una parte no llegó al disco</translation></message>
<message><source>polygon</source>
  <translation>polígono</translation></message>
<message><source>radius must be a number of metres &gt;= 0, got {radius!r}.</source>
  <translation>radius debe ser un número de metros &gt;= 0; se recibió {radius!r}.</translation></message>
<message><source>stride must be an integer &gt;= 1, got {stride!r}.</source>
  <translation>stride debe ser un entero &gt;= 1; se recibió {stride!r}.</translation></message>
<message><source>the edit</source>
  <translation>la edición</translation></message>
<message><source>the extent</source>
  <translation>la extensión</translation></message>
<message><source>the predictors</source>
  <translation>los predictores</translation></message>
<message><source>too small to test</source>
  <translation>demasiado pequeña para evaluarla</translation></message>
<message><source>toward</source>
  <translation>hacia</translation></message>
<message><source>value</source>
  <translation>valor</translation></message>
<message><source>window must be 4 integers (row, column, row_count, column_count), got {window!r}.</source>
  <translation>window debe ser 4 enteros (row, column, row_count, column_count); se recibió {window!r}.</translation></message>
<message><source>window {window} must be non-empty and inside the grid of shape {grid_shape}.</source>
  <translation>window {window} no puede estar vacía y debe quedar dentro de la malla de tamaño {grid_shape}.</translation></message>
<message><source>{count:,} cells have hard data, and the limit is {limit:,}. Use larger cells, or give a layer the role “training”.</source>
  <translation>Hay {count:,} celdas con datos duros y el límite es {limit:,}. Use celdas mayores o asigne a una capa la función «training».</translation></message>
<message><source>{count:,} of {cells:,} sampled cells train: lines, polygons and drill patterns are thinned.</source>
  <translation>Entrenan {count:,} de {cells:,} celdas muestreadas: se reduce la densidad de líneas, polígonos y mallas de sondeos.</translation></message>
<message><source>{count:,} samples in {layers}. {counts}.</source>
  <translation>{count:,} muestras en {layers}. {counts}.</translation></message>
<message><source>{count:,} test cells have an uncertain class, and are not scored.</source>
  <translation>{count:,} celdas de prueba tienen una clase incierta y no se evalúan.</translation></message>
<message><source>{count:,} test cells have censored values, and are not scored.</source>
  <translation>{count:,} celdas de prueba tienen valores censurados y no se puntúan.</translation></message>
<message><source>{count} more rules</source>
  <translation>{count} reglas más</translation></message>
<message><source>{count} negative values of “{field}” are taken as measured. See “Negative values”.</source>
  <translation>{count} valores negativos de «{field}» se toman como medidos. Véase «Valores negativos».</translation></message>
<message><source>{count} of {classes} classes have under three samples. Group them into units in a class table.</source>
  <translation>{count} de {classes} clases tienen menos de tres muestras. Agrúpelas en unidades en una tabla de clases.</translation></message>
<message><source>{count} samples of {layer} lie outside the predictors. {cause}</source>
  <translation>{count} muestras de {layer} quedan fuera de los predictores. {cause}</translation></message>
<message><source>{count} units lack a value of {fields} and are left out. “Missing values” can impute it.</source>
  <translation>A {count} unidades les falta un valor de {fields} y se descartan. «Valores ausentes» puede imputarlo.</translation></message>
<message><source>{count} units lack a value of {fields}, which was imputed.</source>
  <translation>A {count} unidades les falta un valor de {fields}, que se ha imputado.</translation></message>
<message><source>{count} units of {layer} have no class and are not used.</source>
  <translation>{count} unidades de {layer} no tienen clase y no se usan.</translation></message>
<message><source>{directory} could not be moved to the trash, and is still there.</source>
  <translation>No se pudo enviar {directory} a la papelera, y sigue en su sitio.</translation></message>
<message><source>{feature}, approximate</source>
  <translation>{feature}, aproximada</translation></message>
<message><source>{feature}, concealed</source>
  <translation>{feature}, oculta</translation></message>
<message><source>{feature}, defined</source>
  <translation>{feature}, definida</translation></message>
<message><source>{feature}, inferred</source>
  <translation>{feature}, inferida</translation></message>
<message><source>{feature}, interpreted</source>
  <translation>{feature}, interpretada</translation></message>
<message><source>{field} of {layer} is taken for a measurement, and estimated where no polygon has it.</source>
  <translation>{field} de {layer} se toma como una medida, y se estima donde ningún polígono la tiene.</translation></message>
<message><source>{field}: automatic</source>
  <translation>{field}: automático</translation></message>
<message><source>{field}: none</source>
  <translation>{field}: ninguno (none)</translation></message>
<message><source>{file} holds no CRS that can be read. Correct it, or remove it.</source>
  <translation>{file} no contiene un SRC legible. Corríjalo o elimínelo.</translation></message>
<message><source>{first} and {second}: {chance:.0%} in one body above {cutoff}, {match:.0%} both above it.</source>
  <translation>{first} y {second}: {chance:.0%} en un mismo cuerpo por encima de {cutoff}, {match:.0%} ambos por encima.</translation></message>
<message><source>{first} and {second}: {chance:.0%} in one body, {match:.0%} in the same unit.</source>
  <translation>{first} y {second}: {chance:.0%} en un mismo cuerpo, {match:.0%} en la misma unidad.</translation></message>
<message><source>{folder} cannot be edited live. Predict a class map from samples, with the method {methods}.</source>
  <translation>{folder} no se puede editar en vivo. Prediga un mapa de clases a partir de muestras, con el método {methods}.</translation></message>
<message><source>{folder} has no cut-off {cutoff}. Choose from: {cutoffs}.</source>
  <translation>{folder} no tiene la ley de corte {cutoff}. Elija entre: {cutoffs}.</translation></message>
<message><source>{folder} has no realisations. Make the map again with “Write the realisations” (--realisation-bands).</source>
  <translation>{folder} no tiene realizaciones. Genere de nuevo el mapa con “Escribir las realizaciones” (--realisation-bands).</translation></message>
<message><source>{folder} holds a composition, and this step needs a map of classes or of one value. Run “Predict a composition” again with new inputs, or map one part with “Predict a map of values”.</source>
  <translation>{folder} contiene una composición, y este paso necesita un mapa de clases o de un solo valor. Ejecute de nuevo «Predecir una composición» con nuevas entradas, o cartografíe una parte con «Predecir un mapa de valores».</translation></message>
<message><source>{folder} holds a map of values without cut-offs. Make it again with “Cut-offs” (--cutoffs).</source>
  <translation>{folder} contiene un mapa de valores sin leyes de corte. Vuelva a crearlo con «Leyes de corte» (--cutoffs).</translation></message>
<message><source>{folder} holds a prospectivity map, and this step needs a map of classes or values. Draw its targets with “Draw polygons and contacts” (polygons), or run “Map prospectivity” again with new inputs.</source>
  <translation>{folder} contiene un mapa de prospectividad, y este paso necesita un mapa de clases o de valores. Dibuje sus blancos con “Dibujar polígonos y contactos” (polygons) o repita “Cartografiar la prospectividad” con nuevos datos.</translation></message>
<message><source>{folder} holds no class map. Choose the run folder of one.</source>
  <translation>{folder} no contiene un mapa de clases. Elija la carpeta de ejecución de uno.</translation></message>
<message><source>{folder} holds no map of values. Choose the run folder of one.</source>
  <translation>{folder} no contiene un mapa de valores. Elija la carpeta de ejecución de uno.</translation></message>
<message><source>{folder} holds no predictor values to learn from. Make that map again, and apply the new run.</source>
  <translation>{folder} no guarda valores de los predictores de los que aprender. Vuelva a hacer ese mapa y aplique la nueva ejecución.</translation></message>
<message><source>{folder} holds the run that is being edited. Save to another folder.</source>
  <translation>{folder} contiene la ejecución que se está editando. Guarde en otra carpeta.</translation></message>
<message><source>{folder} is not a run folder: it has no run.json. Choose the folder of a finished run.</source>
  <translation>{folder} no es una carpeta de ejecución: no tiene run.json. Elija la carpeta de una ejecución terminada.</translation></message>
<message><source>{folder} maps one class against the rest, and cannot be updated. Leave “Previous run” unset.</source>
  <translation>{folder} cartografía una clase frente al resto y no se puede actualizar. Deje «Ejecución anterior» sin definir.</translation></message>
<message><source>{folder} was itself made by applying a run. Apply that first run instead.</source>
  <translation>{folder} se creó aplicando otra ejecución. Aplique esa primera ejecución.</translation></message>
<message><source>{folder} was made by applying a run. Apply that run again, with all the new area's samples.</source>
  <translation>{folder} se creó aplicando una ejecución. Vuelva a aplicarla, con todas las muestras de la nueva área.</translation></message>
<message><source>{known:,} known units train the method, and {unknown:,} unknown units are classed.</source>
  <translation>{known:,} unidades conocidas entrenan el método y se clasifican {unknown:,} desconocidas.</translation></message>
<message><source>{label}: {p50} ({p10} to {p90})</source>
  <translation>{label}: {p50} ({p10} a {p90})</translation></message>
<message><source>{layer} cannot be read: {cause}.</source>
  <translation>No se puede leer {layer}: {cause}.</translation></message>
<message><source>{layer} covers {share:.0%} of the area, so it is taken for a map and used as soft data.</source>
  <translation>{layer} cubre el {share:.0%} del área, así que se toma por un mapa y se usa como datos blandos.</translation></message>
<message><source>{layer} covers {share:.0%} of the area, so it is taken for the old map.</source>
  <translation>{layer} cubre el {share:.0%} del área, así que se toma como el mapa antiguo.</translation></message>
<message><source>{layer} declares its CRS, {crs}, so “CRS of the samples” does not apply to it.</source>
  <translation>{layer} declara su SRC, {crs}, así que «SRC de las muestras» no se le aplica.</translation></message>
<message><source>{layer} does not show which column to use. Set “{option}”, from: {fields}.</source>
  <translation>{layer} no indica qué columna usar. Defina «{option}», entre: {fields}.</translation></message>
<message><source>{layer} has both “{field}” and “{other_field}”. Name the one to use, or rename the other.</source>
  <translation>{layer} tiene tanto «{field}» como «{other_field}». Indique cuál usar o cambie el nombre del otro.</translation></message>
<message><source>{layer} has classes that the training samples lack, so every method gets them wrong: {names}. A class table can match the names.</source>
  <translation>{layer} tiene clases que faltan en las muestras de entrenamiento, así que todos los métodos las fallan: {names}. Una tabla de clases puede emparejar los nombres.</translation></message>
<message><source>{layer} has dips in “{field}”, but no field that is plainly a dip direction. Set “Fault dip direction field” to one of {fields}, or to none if there are no directions.</source>
  <translation>{layer} tiene buzamientos en «{field}», pero ningún campo que sea claramente una dirección de buzamiento. Indique en «Campo de dirección de buzamiento de las fallas» uno de {fields}, o none si no hay direcciones.</translation></message>
<message><source>{layer} has directions in “{field}”, but no field that is plainly a dip. Set “{option}” to one of {fields}, or to none if there are no dips.</source>
  <translation>{layer} tiene direcciones en «{field}», pero ningún campo que sea claramente un buzamiento. Indique en «{option}» uno de {fields}, o none si no hay buzamientos.</translation></message>
<message><source>{layer} has lines of the class “{name}”, which would be mapped as a unit. Move them to a layer under “Faults”, or use a class table to ignore them or to give them a unit such as “fault rock”.</source>
  <translation>{layer} tiene líneas de la clase «{name}», que se cartografiarían como una unidad. Páselas a una capa en «Fallas», o use una tabla de clases para ignorarlas o darles una unidad como «roca de falla».</translation></message>
<message><source>{layer} has longitudes and latitudes, which are taken to be in {crs}.</source>
  <translation>{layer} tiene longitudes y latitudes, que se toman en {crs}.</translation></message>
<message><source>{layer} has no CRS, and is taken to be in the predictors' CRS.</source>
  <translation>{layer} no tiene SRC y se supone que está en el de los predictores.</translation></message>
<message><source>{layer} has no field that is plainly a dip direction or a strike. Name one under “Dip direction field” or “Strike field”. It has: {fields}.</source>
  <translation>{layer} no tiene un campo que sea claramente una dirección de buzamiento o un rumbo. Indique uno en «Campo de dirección de buzamiento» o «Campo de rumbo». Tiene: {fields}.</translation></message>
<message><source>{layer} has no field “{field}”. Choose from: {fields}.</source>
  <translation>{layer} no tiene el campo «{field}». Elija entre: {fields}.</translation></message>
<message><source>{layer} has no field “{field}”. Choose the output of drill-holes with “Take” as intervals.</source>
  <translation>{layer} no tiene el campo «{field}». Elija la salida de drill-holes con «Extraer» en intervals.</translation></message>
<message><source>{layer} has no fields, because its .dbf file is missing or empty. Put it beside the .shp file.</source>
  <translation>{layer} no tiene campos, porque su archivo .dbf falta o está vacío. Póngalo junto al archivo .shp.</translation></message>
<message><source>{layer} has no geometry. Set both “X column” and “Y column”, from: {fields}.</source>
  <translation>{layer} no tiene geometría. Defina «Columna X» y «Columna Y», de entre: {fields}.</translation></message>
<message><source>{layer} has no lines within reach of the start. Check the start and the distance.</source>
  <translation>{layer} no tiene líneas al alcance del inicio. Revise el inicio y la distancia.</translation></message>
<message><source>{layer} has no lines. Choose a line layer.</source>
  <translation>{layer} no tiene líneas. Elija una capa de líneas.</translation></message>
<message><source>{layer} has no points. Choose a point layer.</source>
  <translation>{layer} no tiene puntos. Elija una capa de puntos.</translation></message>
<message><source>{layer} has no polygons. Choose a polygon layer.</source>
  <translation>{layer} no tiene polígonos. Elija una capa de polígonos.</translation></message>
<message><source>{layer} has no selected features. Select some.</source>
  <translation>{layer} no tiene objetos seleccionados. Seleccione alguno.</translation></message>
<message><source>{layer} has several columns called “{field}”. Rename all but one.</source>
  <translation>{layer} tiene varias columnas llamadas «{field}». Renombre todas menos una.</translation></message>
<message><source>{layer} has the hole “{name}”, and the collars have “{other}”. Spell them alike.</source>
  <translation>{layer} tiene el sondeo «{name}», y las bocas tienen «{other}». Escríbalos igual.</translation></message>
<message><source>{layer} has {count:,} features, and the limit is {limit:,}. Clip it to the area, or thin it.</source>
  <translation>{layer} tiene {count:,} objetos y el límite es {limit:,}. Recórtela al área o reduzca su densidad.</translation></message>
<message><source>{layer} has {count} separate lines, and a section needs exactly one. Select or draw one line.</source>
  <translation>{layer} tiene {count} líneas separadas, y un corte necesita exactamente una. Seleccione o dibuje una línea.</translation></message>
<message><source>{layer} holds no shapefile or other layer. Unzip it, and choose one of: {files}.</source>
  <translation>{layer} no contiene ningún shapefile ni otra capa. Descomprímalo y elija uno de: {files}.</translation></message>
<message><source>{layer} is a raster. Choose a vector layer or a table.</source>
  <translation>{layer} es un ráster. Elija una capa vectorial o una tabla.</translation></message>
<message><source>{layer} is a workbook or an archive, not text. Save it as CSV.</source>
  <translation>{layer} es un libro o un archivo comprimido, no texto. Guárdelo como CSV.</translation></message>
<message><source>{layer} is an AGS file, which is not supported. Export its groups as CSV tables: LOCA for the collars, and GEOL for the intervals.</source>
  <translation>{layer} es un archivo AGS, que no se admite. Exporte sus grupos como tablas CSV: LOCA para las bocas de sondeo y GEOL para los intervalos.</translation></message>
<message><source>{layer} is an archive. Unpack it, and choose the layer inside.</source>
  <translation>{layer} es un archivo comprimido. Descomprímalo y elija la capa que contiene.</translation></message>
<message><source>{layer} is empty. Choose another file.</source>
  <translation>{layer} está vacío. Elija otro archivo.</translation></message>
<message><source>{layer} is empty. Choose another layer, or clear its filter.</source>
  <translation>{layer} está vacía. Elija otra capa o quite su filtro.</translation></message>
<message><source>{layer} is not in UTF-8, and is read as {encoding}. If its letters look wrong, set “Text encoding”.</source>
  <translation>{layer} no está en UTF-8 y se lee como {encoding}. Si sus letras se ven mal, defina «Codificación del texto».</translation></message>
<message><source>{layer} is not readable text. Set “Text encoding”, or save it as UTF-8.</source>
  <translation>{layer} no es texto legible. Defina «Codificación del texto» o guárdelo como UTF-8.</translation></message>
<message><source>{layer} is on a local grid in {unit}, and the predictors are in {crs}, whose unit differs. Give the layer its correct CRS.</source>
  <translation>{layer} está en un sistema local en {unit}, y los predictores en {crs}, cuya unidad es otra. Asigne a la capa su SRC correcto.</translation></message>
<message><source>{layer} seems to have angles in {names}, but does not show which column holds the dips. Set “Dip column”, from: {fields}. If the holes are vertical, set “Ignore the collars' angles”.</source>
  <translation>{layer} parece tener ángulos en {names}, pero no indica qué columna contiene las inclinaciones. Defina «Columna de inclinación», entre: {fields}. Si los sondeos son verticales, active «Ignorar los ángulos de las bocas».</translation></message>
<message><source>{layer}, sample {sample}: the alternative “{name}” is no class. The classes are: {classes}. Correct it, or list it or the whole label in a class table.</source>
  <translation>{layer}, muestra {sample}: la alternativa «{name}» no es una clase. Las clases son: {classes}. Corríjala, o incluya la alternativa o la etiqueta completa en una tabla de clases.</translation></message>
<message><source>{layer}, sample {sample}: the shares must be numbers that are not negative and sum to 1 or to 100, but they are {shares}. Correct them, or add the missing class to “Share fields”.</source>
  <translation>{layer}, muestra {sample}: las proporciones deben ser números no negativos que sumen 1 o 100, pero son {shares}. Corríjalas, o añada la clase que falta a «Campos de proporciones».</translation></message>
<message><source>{layer}, sample {sample}: “{field}” is {value}, and a part cannot be negative. Correct it, or see “Values that mean missing” and “Negative values”.</source>
  <translation>{layer}, muestra {sample}: «{field}» es {value}, y una parte no puede ser negativa. Corríjalo, o vea «Valores que significan ausente» y «Valores negativos».</translation></message>
<message><source>{length:,.0f} m of the line is off the map, and is left blank.</source>
  <translation>{length:,.0f} m de la línea quedan fuera del mapa y se dejan en blanco.</translation></message>
<message><source>{method}: accuracy {accuracy:.3f} ± {error:.3f}, Rand index {rand:.3f}, Brier score {brier:.3f}.</source>
  <translation>{method}: exactitud {accuracy:.3f} ± {error:.3f}, índice de Rand {rand:.3f}, puntuación de Brier {brier:.3f}.</translation></message>
<message><source>{missing} of the previous run's {count} samples are missing now. Give the earlier samples as well as the new ones, or leave “Previous run” unset.</source>
  <translation>Ahora faltan {missing} de las {count} muestras de la ejecución anterior. Indique las muestras anteriores además de las nuevas, o deje «Ejecución anterior» sin definir.</translation></message>
<message><source>{names} would stand for two of the run's predictors. Check “Paired predictors”.</source>
  <translation>{names} representaría a dos predictores de la ejecución. Revise «Predictores emparejados».</translation></message>
<message><source>{names}: this alone predicts nearly every sample, which suggests target leakage. If it was made from these samples or from the same map, the accuracy is overstated: leave it out.</source>
  <translation>{names}: por sí solo predice casi todas las muestras, lo que sugiere una fuga de información. Si se elaboró a partir de estas muestras o del mismo mapa, la exactitud está sobrestimada: exclúyalo.</translation></message>
<message><source>{name} = {value:.4g} (percentile {percentile:.0f})</source>
  <translation>{name} = {value:.4g} (percentil {percentile:.0f})</translation></message>
<message><source>{name} and {other} lie side by side. If they are tiles of one image, merge them (Build Virtual Raster). If they are different predictors, set “Fill gaps”.</source>
  <translation>{name} y {other} son contiguos. Si son teselas de una misma imagen, únalos (Construir ráster virtual). Si son predictores distintos, active «Rellenar huecos».</translation></message>
<message><source>{name} cannot be opened. If it is a Geosoft grid, export it as a GeoTIFF of values or as ER Mapper .ers.</source>
  <translation>No se puede abrir {name}. Si es una malla de Geosoft, expórtela como GeoTIFF de valores o como .ers de ER Mapper.</translation></message>
<message><source>{name} cannot be read without {partner}. Put that file beside it.</source>
  <translation>{name} no se puede leer sin {partner}. Ponga ese archivo a su lado.</translation></message>
<message><source>{name} does not overlap {other}. Check the CRS of both.</source>
  <translation>{name} no se superpone con {other}. Revise el SRC de ambos.</translation></message>
<message><source>{name} has a flat area of 0, 255 or 999 with samples on it, which is taken for data. If it is fill, declare it as NoData and set “Fill gaps”.</source>
  <translation>{name} tiene una zona uniforme de 0, 255 o 999 con muestras, que se toma como datos. Si es relleno, declárela como NoData y active «Rellenar huecos».</translation></message>
<message><source>{name} has cells of {size:.4g} m, and the earlier run derived its predictors from cells of {earlier_size:.4g} m. They are smoother here, so use a finer raster if there is one.</source>
  <translation>{name} tiene celdas de {size:.4g} m, y la ejecución anterior derivó sus predictores de celdas de {earlier_size:.4g} m. Aquí son más suaves, así que use un ráster más fino si lo hay.</translation></message>
<message><source>{name} has data in too few cells of the area to be mapped from. Give its other cells a value, such as 0, choose a smaller extent, or leave it out.</source>
  <translation>{name} tiene datos en muy pocas celdas del área para cartografiar con él. Dé un valor, como 0, a sus demás celdas, elija una extensión menor o exclúyalo.</translation></message>
<message><source>{name} has no CRS, and is taken to be in that of {other}.</source>
  <translation>{name} no tiene SRC y se supone que está en el de {other}.</translation></message>
<message><source>{name} has no CRS, and its extent does not match that of {other}. Give it its CRS.</source>
  <translation>{name} no tiene SRC y su extensión no coincide con la de {other}. Asígnele su SRC.</translation></message>
<message><source>{name} has no band of ordinary measurements.</source>
  <translation>{name} no tiene ninguna banda de medidas ordinarias.</translation></message>
<message><source>{name} has no band {band}.</source>
  <translation>{name} no tiene la banda {band}.</translation></message>
<message><source>{name} has no heights within the map. Choose an elevation model that covers it.</source>
  <translation>{name} no tiene alturas dentro del mapa. Elija un modelo de elevación que lo cubra.</translation></message>
<message><source>{name} has no position on the ground. Georeference it first.</source>
  <translation>{name} no tiene posición sobre el terreno. Georreferéncielo primero.</translation></message>
<message><source>{name} has {count:,} values, up to {largest:,.0f}. A categorical predictor can have {limit:,} codes, up to {code:,}. Renumber it, or list it under “Continuous predictors” instead.</source>
  <translation>{name} tiene {count:,} valores, hasta {largest:,.0f}. Un predictor categórico puede tener {limit:,} códigos, hasta {code:,}. Renumérelo, o indíquelo mejor en «Predictores continuos».</translation></message>
<message><source>{name} holds several rasters. Give one of them, such as {example}</source>
  <translation>{name} contiene varios rásteres. Indique uno, por ejemplo {example}</translation></message>
<message><source>{name} is a vector layer or a table, not a raster. Rasterize it first.</source>
  <translation>{name} es una capa vectorial o una tabla, no un ráster. Rasterícela antes.</translation></message>
<message><source>{name} is confined to codes of {predictor} that are rare or absent in the area.</source>
  <translation>{name} está restringida a códigos de {predictor} raros o ausentes en el área.</translation></message>
<message><source>{name} is damaged, or holds no raster. Unpack it to see.</source>
  <translation>{name} está dañado o no contiene ningún ráster. Descomprímalo para comprobarlo.</translation></message>
<message><source>{name} is empty. Copy or export it again.</source>
  <translation>{name} está vacío. Cópielo o expórtelo de nuevo.</translation></message>
<message><source>{name} is in the run folder, and its layout in the project.</source>
  <translation>{name} está en la carpeta de ejecución, y su composición en el proyecto.</translation></message>
<message><source>{name} is in {unit} here, and was in {earlier_unit} in the earlier run. Convert it or, if these are the same unit, enter predictors under “Drop”.</source>
  <translation>{name} está aquí en {unit}, y estaba en {earlier_unit} en la ejecución anterior. Conviértalo o, si son la misma unidad, escriba predictors en «Descartar».</translation></message>
<message><source>{name} is not {value}</source>
  <translation>{name} no es {value}</translation></message>
<message><source>{name} is on a local grid, in another unit than {other}. Give it its CRS.</source>
  <translation>{name} está en una cuadrícula local, con otra unidad que {other}. Asígnele su SRC.</translation></message>
<message><source>{name} is only a part of a raster. Give the main file beside it, such as its .tif, .bil or .sdat.</source>
  <translation>{name} es solo una parte de un ráster. Indique el archivo principal que lo acompaña, como su .tif, .bil o .sdat.</translation></message>
<message><source>{name} is placed by control points, a sensor model or arrays of coordinates, not on a regular grid. Warp it first (Raster, Projections, Warp; or gdalwarp).</source>
  <translation>{name} está situado mediante puntos de control, un modelo de sensor o matrices de coordenadas, no en una cuadrícula regular. Reproyéctelo antes (Ráster, Proyecciones, Combar; o gdalwarp).</translation></message>
<message><source>{name} is under both “{option}” and “{other_option}”. Remove it from one.</source>
  <translation>{name} figura tanto en «{option}» como en «{other_option}». Quítelo de uno.</translation></message>
<message><source>{name} is {value}</source>
  <translation>{name} es {value}</translation></message>
<message><source>{name} needs at least {needed:,.0f} MB, and its disk has {free:,.0f} MB free. Make room, or set a larger cell size.</source>
  <translation>{name} necesita al menos {needed:,.0f} MB y su disco tiene {free:,.0f} MB libres. Libere espacio o defina un tamaño de celda mayor.</translation></message>
<message><source>{name} will be a GeoTIFF. Give it a name that ends in .tif.</source>
  <translation>{name} será un GeoTIFF. Dele un nombre que termine en .tif.</translation></message>
<message><source>{name}, {area} mapped:</source>
  <translation>{name}, {area} cartografiados:</translation></message>
<message><source>{number} of {count}. Accepted: {accepted}. Rejected: {rejected}.</source>
  <translation>{number} de {count}. Aceptados: {accepted}. Rechazados: {rejected}.</translation></message>
<message><source>{old} → {new}: {area}, with a mean probability of {probability:.0%}.</source>
  <translation>{old} → {new}: {area}, con una probabilidad media del {probability:.0%}.</translation></message>
<message><source>{path} cannot be edited. Check your right to write there.</source>
  <translation>No se puede editar {path}. Compruebe su permiso de escritura.</translation></message>
<message><source>{path} comes from a newer Exact Forest. Update the plugin.</source>
  <translation>{path} procede de un Exact Forest más reciente. Actualice el complemento.</translation></message>
<message><source>{path} exists and is not part of a run. Move it, or choose another folder.</source>
  <translation>{path} existe y no forma parte de una ejecución. Muévalo o elija otra carpeta.</translation></message>
<message><source>{path} exists. Add --overwrite to replace it, or choose another place.</source>
  <translation>{path} ya existe. Añada --overwrite para reemplazarlo o elija otro lugar.</translation></message>
<message><source>{path} has a layer {name} that this task did not write. Rename it, or choose another place.</source>
  <translation>{path} tiene una capa {name} que esta tarea no escribió. Cámbiele el nombre o elija otra ubicación.</translation></message>
<message><source>{path} has been replaced or changed since the run in {folder} wrote it. Restore it, or make the map again.</source>
  <translation>{path} se ha reemplazado o modificado desde que lo escribió la ejecución de {folder}. Restáurelo o vuelva a generar el mapa.</translation></message>
<message><source>{path} has entries that this release cannot read: {keys}. Update the plugin, or make the map again.</source>
  <translation>{path} tiene entradas que esta versión no puede leer: {keys}. Actualice el complemento o vuelva a hacer el mapa.</translation></message>
<message><source>{path} has the layer {name} already. Add --overwrite to replace it, or choose another file.</source>
  <translation>{path} ya tiene la capa {name}. Añada --overwrite para reemplazarla o elija otro archivo.</translation></message>
<message><source>{path} holds no edits that can be read. Restore it, or move it away.</source>
  <translation>{path} no contiene ediciones legibles. Restáurelo o muévalo a otro lugar.</translation></message>
<message><source>{path} holds no section. Choose the output of the task “section”.</source>
  <translation>{path} no contiene un corte. Elija la salida de la tarea «section».</translation></message>
<message><source>{path} is a section through another map. Draw it again through {folder}.</source>
  <translation>{path} es un corte de otro mapa. Vuelva a trazarlo en {folder}.</translation></message>
<message><source>{path} is already taken by a folder or another output. Choose another name.</source>
  <translation>{path} ya lo ocupa una carpeta u otra salida. Elija otro nombre.</translation></message>
<message><source>{path} is an input too. Choose another place for the output.</source>
  <translation>{path} también es una entrada. Elija otro lugar para la salida.</translation></message>
<message><source>{path} is missing or damaged. Restore it, or make the map again.</source>
  <translation>{path} falta o está dañado. Restáurelo o vuelva a hacer el mapa.</translation></message>
<message><source>{path} is open in QGIS or another program, so it cannot be replaced. Remove its layer from the project, or choose another place.</source>
  <translation>{path} está abierto en QGIS o en otro programa, por lo que no se puede reemplazar. Quite su capa del proyecto o elija otra ubicación.</translation></message>
<message><source>{path} unpacks to {size:,.1f} GiB, and the limit is {limit} GiB. Make the map again.</source>
  <translation>{path} ocupa {size:,.1f} GiB al descomprimirse, y el límite es de {limit} GiB. Vuelva a crear el mapa.</translation></message>
<message><source>{share:.0%} of the held-out cells come from lines or polygons that are soft data, so the scores partly measure agreement with those. Compare methods on separate test samples for a fair score.</source>
  <translation>El {share:.0%} de las celdas reservadas procede de líneas o polígonos que son datos blandos, así que las puntuaciones miden en parte la concordancia con ellos. Para una puntuación justa, compare los métodos con muestras de prueba aparte.</translation></message>
<message><source>{share:.1%} of the map changed class ({cells:,} cells).</source>
  <translation>El {share:.1%} del mapa cambió de clase ({cells:,} celdas).</translation></message>
<message><source>{share:.1%} of the old map is redrawn. Polygons of change: {count:,}.</source>
  <translation>Se ha redibujado el {share:.1%} del mapa antiguo. Polígonos de cambio: {count:,}.</translation></message>
<message><source>{table} has the column “{field}”, and none called {heading}. Call it {heading} to use it, or notes to leave it unread.</source>
  <translation>{table} tiene la columna «{field}» y ninguna llamada {heading}. Llámela {heading} para usarla, o notes para que no se lea.</translation></message>
<message><source>{trees} boosted models, each on a bootstrap sample.</source>
  <translation>{trees} modelos de boosting, cada uno sobre una muestra bootstrap.</translation></message>
<message><source>“Aim at a contact” needs two different classes, but has: {names}.</source>
  <translation>«Centrarse en un contacto» necesita dos clases distintas, pero tiene: {names}.</translation></message>
<message><source>“Block size” applies only to block folds, not to {folds}. Leave it unset, or choose “blocks”.</source>
  <translation>«Tamaño de bloque» solo se aplica a los pliegues por bloques, no a {folds}. Déjelo sin definir o elija «blocks».</translation></message>
<message><source>“Bottom depth” is {bottom:g}, but must be greater than “Top depth”, which is {top:g}.</source>
  <translation>«Profundidad inferior» es {bottom:g}, pero debe ser mayor que «Profundidad superior», que es {top:g}.</translation></message>
<message><source>“Bounds” needs two numbers, the lower one first, but it is: {bounds}.</source>
  <translation>«Cotas» necesita dos números, primero el menor, pero es: {bounds}.</translation></message>
<message><source>“Dips of 0” does not apply to dips from the vertical. Leave it unset.</source>
  <translation>«Inclinaciones de 0» no se aplica a inclinaciones medidas desde la vertical. Déjelo sin definir.</translation></message>
<message><source>“Drop” cannot be “{value}”. Give the name of an inherited option, such as missing_values, or in an update one layer of evidence, such as contacts=monday.gpkg.</source>
  <translation>«Descartar» no puede ser «{value}». Indique el nombre de una opción heredada, como missing_values, o en una actualización una capa de evidencia, como contacts=monday.gpkg.</translation></message>
<message><source>“Drop” needs a “Previous run”. Choose one, or leave the option unset.</source>
  <translation>«Descartar» necesita una «Ejecución anterior». Elija una o deje la opción sin definir.</translation></message>
<message><source>“Fields of the further layers” needs one field for each of the {count} further layers.</source>
  <translation>«Campos de las capas adicionales» necesita un campo para cada una de las {count} capas adicionales.</translation></message>
<message><source>“Fields of the polygon predictors” needs one field for each of the {count} polygon layers.</source>
  <translation>«Campos de los predictores poligonales» necesita un campo para cada una de las {count} capas de polígonos.</translation></message>
<message><source>“Hole columns” needs one heading, or one for each of the {count} tables, but has: {headings}.</source>
  <translation>«Columnas del sondeo» necesita un encabezado, o uno para cada una de las {count} tablas, pero tiene: {headings}.</translation></message>
<message><source>“Points to connect” needs 2 to {limit} points, and {layer} has {count:,}. Select some of them.</source>
  <translation>“Puntos que conectar” necesita de 2 a {limit} puntos, y {layer} tiene {count:,}. Seleccione algunos.</translation></message>
<message><source>“Realisations” needs “Write the realisations”. Turn that on, or leave the option unset.</source>
  <translation>«Realizaciones» necesita «Escribir las realizaciones». Actívelo, o deje la opción sin definir.</translation></message>
<message><source>“Roles of soft data” needs a “Role field”. Choose one.</source>
  <translation>«Funciones de los datos blandos» necesita un «Campo de función». Elija uno.</translation></message>
<message><source>“Roles of the layers” needs one of binding, training or auto for each of the {count} layers, but it is: {roles}.</source>
  <translation>«Funciones de las capas» necesita binding, training o auto para cada una de las {count} capas, pero es: {roles}.</translation></message>
<message><source>“Share fields” needs two or more different fields, but it is: {fields}.</source>
  <translation>«Campos de proporciones» necesita dos o más campos distintos, pero es: {fields}.</translation></message>
<message><source>“Soil texture” needs three fields, for sand, silt and clay, but they are: {fields}.</source>
  <translation>«Textura del suelo» necesita tres campos, para arena, limo y arcilla, pero son: {fields}.</translation></message>
<message><source>“Stops” is {count}, but a route takes at most {limit}. Ask for fewer.</source>
  <translation>«Paradas» es {count}, pero una ruta admite como máximo {limit}. Pida menos.</translation></message>
<message><source>“Trees” is {count}, but a map of values takes {minimum} to {maximum} trees.</source>
  <translation>«Árboles» es {count}, pero un mapa de valores admite de {minimum} a {maximum} árboles.</translation></message>
<message><source>“Use all samples as neighbours” needs “Neighbour weights” to be inverse-square and “Nearest neighbours” to be unset.</source>
  <translation>«Usar todas las muestras como vecinos» requiere que «Pesos de los vecinos» sea inverse-square y que «Vecinos más cercanos» quede sin definir.</translation></message>
<message><source>“Use all samples as neighbours” takes up to {limit} samples, and there are {count}. Turn it off.</source>
  <translation>«Usar todas las muestras como vecinos» admite hasta {limit} muestras, y hay {count}. Desactive esa opción.</translation></message>
<message><source>“Value fields” needs from 2 to {limit} different fields, but it is: {fields}.</source>
  <translation>«Campos de valor» necesita de 2 a {limit} campos distintos, pero es: {fields}.</translation></message>
<message><source>“only_on” in the class table applies only to {applies}. Empty it, or change the method.</source>
  <translation>«only_on» de la tabla de clases solo se aplica a {applies}. Vacíelo, o cambie el método.</translation></message>
<message><source>“{crs}” is not a CRS. Give a code such as EPSG:4326.</source>
  <translation>«{crs}» no es un SRC. Indique un código como EPSG:4326.</translation></message>
<message><source>“{crs}” is not an EPSG code</source>
  <translation>«{crs}» no es un código EPSG</translation></message>
<message><source>“{field}” can be in metres or in feet, and the samples depend on which. Set “Unit of depths”.</source>
  <translation>«{field}» puede estar en metros o en pies, y las muestras dependen de ello. Defina «Unidad de las profundidades».</translation></message>
<message><source>“{field}” has fewer than two different values in the area. Choose another field.</source>
  <translation>«{field}» tiene menos de dos valores distintos en el área. Elija otro campo.</translation></message>
<message><source>“{field}” has only censored values in the area, such as &lt;0.5 or &gt;1000. Add samples with measured values.</source>
  <translation>«{field}» solo tiene valores censurados en el área, como &lt;0.5 o &gt;1000. Añada muestras con valores medidos.</translation></message>
<message><source>“{field}” has the same share in every sampled cell. Leave it out, or add samples.</source>
  <translation>«{field}» tiene la misma proporción en todas las celdas muestreadas. Omítalo, o añada muestras.</translation></message>
<message><source>“{field}” has {classes} classes, and the limit is {limit}. Group them in a class table.</source>
  <translation>«{field}» tiene {classes} clases y el límite es {limit}. Agrúpelas en una tabla de clases.</translation></message>
<message><source>“{field}” has {classes} different values in {count} samples, like an id or a measurement. Choose another field, group them in a class table, or cut them by quantiles or at breaks.</source>
  <translation>«{field}» tiene {classes} valores distintos en {count} muestras, como un identificador o una medida. Elija otro campo, agrúpelos en una tabla de clases o córtelos por cuantiles o en umbrales.</translation></message>
<message><source>“{field}” is outside the bounds {lower} to {upper} in {count} sampled cells, such as {value}. Widen the bounds, or correct the samples.</source>
  <translation>«{field}» está fuera de las cotas de {lower} a {upper} en {count} celdas muestreadas, por ejemplo {value}. Amplíe las cotas o corrija las muestras.</translation></message>
<message><source>“{field}” is {value} in {count} rows, and is taken as measured. See “Values that mean missing”.</source>
  <translation>«{field}» vale {value} en {count} filas, y se toma como medido. Vea «Valores que significan ausente».</translation></message>
<message><source>“{field}” of {layer} has {count:,} values, and a categorical predictor needs under {limit:,}. Choose another field, or clip the layer to the area.</source>
  <translation>«{field}» de {layer} tiene {count:,} valores, y un predictor categórico necesita menos de {limit:,}. Elija otro campo o recorte la capa al área.</translation></message>
<message><source>“{layer}” could not be copied for the run: {cause}</source>
  <translation>No se pudo copiar «{layer}» para la ejecución: {cause}</translation></message>
<message><source>“{layer}” has edits that are not in the map.</source>
  <translation>«{layer}» tiene ediciones que no están en el mapa.</translation></message>
<message><source>“{layer}” has edits that are not in the map. They stay in {path}, but new polygons and sheets will not have them. Continue?</source>
  <translation>«{layer}» tiene ediciones que no están en el mapa. Se conservan en {path}, pero los polígonos y las hojas nuevos no las tendrán. ¿Continuar?</translation></message>
<message><source>“{layer}” has unsaved edits. Save them, and take changed units into the map?</source>
  <translation>«{layer}» tiene ediciones sin guardar. ¿Guardarlas e incorporar al mapa las unidades cambiadas?</translation></message>
<message><source>“{layer}” is a web or virtual layer, not a raster file. Save its values as a GeoTIFF (Export, Save As, Raw data) and use that.</source>
  <translation>«{layer}» es una capa web o virtual, no un archivo ráster. Guarde sus valores como GeoTIFF (Exportar, Guardar como, Datos crudos) y use ese archivo.</translation></message>
<message><source>“{layer}” is categorical, since it has a palette or an attribute table.</source>
  <translation>«{layer}» es categórica, porque tiene una paleta o una tabla de atributos.</translation></message>
<message><source>“{layer}” is unavailable, or the wrong kind of layer for “{option}”. Repair its source, or choose another.</source>
  <translation>«{layer}» no está disponible, o no es el tipo de capa que pide «{option}». Repare su fuente de datos o elija otra.</translation></message>
<message><source>“{option}” applies only to {applies}, not to {chosen}. Leave it unset, or change the method.</source>
  <translation>«{option}» solo se aplica a {applies}, no a {chosen}. Déjelo sin definir o cambie el método.</translation></message>
<message><source>“{option}” cannot be “{value}”. Choose from: {choices}.</source>
  <translation>«{option}» no puede ser «{value}». Elija entre: {choices}.</translation></message>
<message><source>“{option}” cannot be “{value}”. Write numbers with a decimal point and spaces between them.</source>
  <translation>«{option}» no puede ser «{value}». Escriba los números con punto decimal y separados por espacios.</translation></message>
<message><source>“{option}” cannot be “{value}”. {help}</source>
  <translation>«{option}» no puede ser «{value}». {help}</translation></message>
<message><source>“{option}” does not apply to the prospectivity map in {folder}. Leave it unset.</source>
  <translation>“{option}” no se aplica al mapa de prospectividad de {folder}. Déjelo sin definir.</translation></message>
<message><source>“{option}” does not apply to {take}. Leave it unset, or change “Take”.</source>
  <translation>«{option}» no se aplica a {take}. Déjelo sin definir o cambie «Extraer».</translation></message>
<message><source>“{option}” is for a class map, and {folder} holds a map of values. Leave it unset.</source>
  <translation>«{option}» es para un mapa de clases, y {folder} contiene un mapa de valores. Déjelo sin definir.</translation></message>
<message><source>“{option}” is for a map of values, and {folder} holds a class map. Leave it unset.</source>
  <translation>«{option}» es para un mapa de valores, y {folder} contiene un mapa de clases. Déjelo sin definir.</translation></message>
<message><source>“{option}” is for a prospectivity map, and {folder} holds none. Leave it unset.</source>
  <translation>“{option}” es para un mapa de prospectividad, y {folder} no contiene ninguno. Déjelo sin definir.</translation></message>
<message><source>“{option}” is {value}, but must lie between {minimum:g} and {maximum:g}.</source>
  <translation>«{option}» es {value}, pero debe estar entre {minimum:g} y {maximum:g}.</translation></message>
<message><source>“{option}” must be a plain file name, not a table or a database. Name a GeoPackage itself, such as field.gpkg, to add layers to it.</source>
  <translation>«{option}» debe ser un simple nombre de archivo, no una tabla ni una base de datos. Indique el propio GeoPackage, como campo.gpkg, para añadirle capas.</translation></message>
<message><source>“{option}” needs a column. In the class table, number the units under “order”.</source>
  <translation>«{option}» necesita una columna. En la tabla de clases, numere las unidades en «order».</translation></message>
<message><source>“{option}” needs a layer under “{layer}”. Choose one, or leave the option unset.</source>
  <translation>«{option}» necesita una capa en «{layer}». Elija una, o deje la opción sin definir.</translation></message>
<message><source>“{option}” needs a “Line of section”. Give one, or leave the option unset.</source>
  <translation>«{option}» necesita una «Línea de corte». Indique una, o deje la opción sin definir.</translation></message>
<message><source>“{option}” needs the ground's heights. Name their predictor under “{elevation}”.</source>
  <translation>«{option}» necesita las cotas del terreno. Indique su predictor en «{elevation}».</translation></message>
<message><source>“{option}” needs “{layer}”. Give that layer, or leave the field unset.</source>
  <translation>“{option}” necesita “{layer}”. Indique esa capa o deje el campo sin definir.</translation></message>
<message><source>“{pair}” must read OLD=NEW, where OLD is one of the run's predictors: {names}.</source>
  <translation>«{pair}» debe tener la forma ANTERIOR=NUEVO, donde ANTERIOR es uno de los predictores de la ejecución: {names}.</translation></message>
<message><source>“{text}” is no geometry. Give WKT in the map's CRS, such as POINT(512300 7510200).</source>
  <translation>«{text}» no es una geometría. Dé WKT en el SRC del mapa, como POINT(512300 7510200).</translation></message>
<message><source>“{value}” is not an extent. Write west,east,south,north and the CRS, such as [EPSG:4326].</source>
  <translation>«{value}» no es una extensión. Escriba oeste,este,sur,norte y el SRC, como [EPSG:4326].</translation></message>
</context>
</TS>

<PAMDataset>
  <PAMRasterBand band="1">
    <Description>class</Description>
    <CategoryNames>
      <Category></Category>
      <Category>=Gneiss, "banded" &lt;&amp;&gt;</Category>
      <Category>Granite</Category>
      <Category>砂岩</Category>
    </CategoryNames>
  </PAMRasterBand>
</PAMDataset>

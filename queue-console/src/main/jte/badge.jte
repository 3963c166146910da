@param String word
<span class="badge ${Styles.colorClass(word)}">${word}</span>

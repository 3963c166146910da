@param String word
<span class="badge ${Looks.tone(word)}">${word}</span>

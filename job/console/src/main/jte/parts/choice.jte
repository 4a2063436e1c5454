@import java.util.List
@param String name
@param String label
@param String none
@param List<String> options
@param String chosen
<label>${label}
  <select name="${name}">
    <option value="">${none}</option>
    @for(String option : options)
      <option selected="${option.equals(chosen)}">${option}</option>
    @endfor
  </select>
</label>

@import dev.bergwatch.console.web.Frame
@import gg.jte.Content
@import java.util.List
@import java.util.Map
@param Frame frame
@param String title
@param String section
@param Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · bergwatch</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="/console.css">
  <script src="/console.js"></script>
</head>
<body>
<a class="skip" href="#content">Skip to the content</a>
<nav aria-label="Pages">
  <b>bergwatch</b>
  @for(var page : List.of(Map.entry("/", "The lake"), Map.entry("/tables", "Tables"), Map.entry("/changes", "Changes"), Map.entry("/alerts", "Alerts"), Map.entry("/maintenance", "Maintenance")))
    <a href="${page.getKey()}" aria-current="${page.getKey().equals(section) ? "page" : null}">${page.getValue()}</a>
  @endfor
  <button class="theme" type="button">Light / dark</button>
</nav>
<p class="warning" id="offline" role="alert" hidden>The console does not answer, so this page is out of date. It will go on by itself when the console is back.</p>
<main id="content">
  @for(String notice : frame.notices())
    <p class="warning" role="note">${notice}</p>
  @endfor
  ${content}
</main>
<footer>All times are UTC. The same data is in the <a href="/api/v1/openapi.json">API</a>.</footer>
</body>
</html>

// The upload stays on the page, so that the file of a dry run is still chosen for the import that follows.
shirube.onSubmit("#import", async (form, url, fields) => {
  const report = document.querySelector("#report");
  report.replaceChildren();
  // The server's template has escaped it, and it holds nothing from the file.
  report.innerHTML = (await shirube.post(url, fields)).html;
});

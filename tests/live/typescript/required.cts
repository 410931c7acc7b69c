import client = require("shirube-client");

new client.Shirube().get("/settings").then((settings) => {
  // @ts-expect-error: no such field
  settings.time_zone;
  console.log(settings.timezone);
});

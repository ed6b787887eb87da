for (const item of document.querySelectorAll("#_ details")) item.name = "#_";

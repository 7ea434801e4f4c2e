import "./requires-back.cjs";

// A list's options stand in its layout, so that they can hold equations.

import { controlKinds } from "../controls/controls.js";

controlKinds.list = (box, onChange, group) => ({ show: controlKinds.radio(box, onChange, group).show });
